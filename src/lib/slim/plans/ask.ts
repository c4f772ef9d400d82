// Gets a plan from the user's own client. Nothing else in Thrift causes a model call.
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import { costUsd, priceOf } from '../../accounting/prices/prices.js';
import { errorCode, errorMessage, ThriftError } from '../../base/errors.js';
import { type Environment, sum } from '../../base/values.js';
import type { ClientWith } from '../../clients/client.js';
import type { OneShotAnswer } from '../../clients/one-shot.js';
import { clientsWith } from '../../clients/registry.js';
import { draftIn, removeAbandonedDrafts } from '../../disk/drafts.js';
import { writeAtomically } from '../../disk/files.js';
import { preview } from '../../text/display.js';

export type Planning = ClientWith<'oneShot' | 'setup'>;

export interface PlanningCost {
  client: string;
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** At list prices. Absent where the model's price is unknown. */
  costUsd?: number;
}

export interface Question {
  client: Planning;
  model?: string;
  env: Environment;
  brief: string;
  /** Throws the refusal of a bad plan. */
  check: (plan: string) => void;
  onRetry: (refusal: string) => void;
  /** Called after each call, since one that fails is paid for too. */
  onCost: (cost: PlanningCost) => void;
}

const SYSTEM_PROMPT = 'You plan how to split a file, as the message says. You have no tools. Answer with JSON only.';
const TIME_LIMIT_MINUTES = 10;
const SIGNED_OUT = /log ?in|logged|sign(ed)?[ -]?in|auth|[ _-]key\b|credential|\b40[13]\b/i;

export const planningClients = (): Planning[] =>
  clientsWith('oneShot').filter((client): client is Planning => !!client.setup);

/** Clients take `@path` in a prompt for a file to attach, and a cloned repository could name any file. */
const withoutMentions = (prompt: string): string => prompt.replace(/(?<![A-Za-z\d])@/g, '＠');

function failure({ name, setup, oneShot }: Planning, said: string): ThriftError {
  const next = SIGNED_OUT.test(said)
    ? `It seems to be signed out: run "${oneShot.signIn}", then try again.`
    : `Check that "${setup.program}" works and is up to date, or give the output of --brief to any agent.`;
  return new ThriftError(
    'slim_client_failed',
    `${name} gave no plan: ${preview(said, 300) || 'it said nothing.'}\n${next}`,
  );
}

async function callOnce({ client, model, env }: Question, prompt: string): Promise<OneShotAnswer & { text: string }> {
  const call = client.oneShot.call(SYSTEM_PROMPT, model);
  removeAbandonedDrafts(os.tmpdir());
  const cwd = fs.mkdtempSync(draftIn(os.tmpdir(), 'plan-'));
  try {
    for (const [name, content] of Object.entries(call.files ?? {}))
      writeAtomically(path.join(cwd, name), content, 'private');
    const signal = AbortSignal.timeout(TIME_LIMIT_MINUTES * 60_000);
    const child = spawn(client.setup.program, call.args, { cwd, env: { ...env, ...call.env }, signal });
    // A client that fails at once has not read its input, and says why itself.
    child.stdin?.on('error', () => {}).end(withoutMentions(prompt));
    const [, stdout = '', stderr = ''] = await Promise.all([
      once(child, 'close'),
      child.stdout ? readAll(child.stdout) : '',
      child.stderr ? readAll(child.stderr) : '',
    ]);
    const answer = client.oneShot.answerIn({ stdout, stderr });
    if (answer.text === undefined || answer.error)
      throw failure(client, answer.error ?? (stderr || stdout).slice(-300));
    return { ...answer, text: answer.text };
  } catch (error) {
    if (error instanceof ThriftError) throw error;
    if (errorCode(error) === 'ABORT_ERR') throw failure(client, `it took over ${TIME_LIMIT_MINUTES} minutes.`);
    if (errorCode(error) !== 'ENOENT') throw failure(client, errorMessage(error));
    const message = `${client.name} is not installed: there is no "${client.setup.program}" on your PATH. Install it, or give the output of --brief to any agent.`;
    throw new ThriftError('slim_client_missing', message);
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

function costOf({ client, model }: Question, answers: readonly OneShotAnswer[]): PlanningCost {
  const costs = answers.map(({ inputTokens: input, outputTokens: output, ...answer }) => {
    const price = answer.costUsd === undefined ? priceOf(answer.model ?? model ?? '', input) : undefined;
    return answer.costUsd ?? (price && costUsd(price, { input, output }));
  });
  return {
    client: client.name,
    calls: answers.length,
    inputTokens: sum(answers, ({ inputTokens }) => inputTokens),
    outputTokens: sum(answers, ({ outputTokens }) => outputTokens),
    costUsd: costs.includes(undefined) ? undefined : sum(costs, (usd) => usd ?? 0),
  };
}

/** Models like to say a word before or after the JSON. */
function jsonIn(answer: string): string {
  const start = answer.search(/\{\s*"/);
  return start < 0 ? answer : answer.slice(start, answer.lastIndexOf('}') + 1);
}

/** @returns a plan that has passed `check`. A refused one is asked for once more, with the refusal. */
export async function askForPlan(question: Question): Promise<string> {
  const answers: OneShotAnswer[] = [];
  const ask = async (prompt: string): Promise<string> => {
    const answer = await callOnce(question, prompt);
    answers.push(answer);
    question.onCost(costOf(question, answers));
    return jsonIn(answer.text);
  };

  let plan = await ask(question.brief);
  try {
    question.check(plan);
  } catch (error) {
    if (errorCode(error) !== 'slim_bad_plan') throw error;
    const refusal = errorMessage(error);
    question.onRetry(refusal);
    plan = await ask(
      [question.brief, 'Your first answer was:', plan, refusal, 'Answer with the whole corrected plan.'].join('\n\n'),
    );
    question.check(plan);
  }
  return plan;
}
