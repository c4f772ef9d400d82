// Where a run's plan comes from: a file, the user's client, an earlier answer of that client, or the rules.
import { ThriftError } from '../../lib/base/errors.js';
import type { Environment } from '../../lib/base/values.js';
import { readTextFile } from '../../lib/disk/files.js';
import { expandPath } from '../../lib/disk/paths.js';
import { type PlanningCost, planningClients } from '../../lib/slim/plans/ask.js';
import type { SlimFile } from '../../lib/slim/slim.js';
import { textOrStdin } from '../stdin.js';
import { askShowingProgress } from './asking.js';

export interface PlanFlags {
  plan?: string;
  with?: string;
  model?: string;
  replan?: boolean;
  apply?: boolean;
}

async function readPlanFile(name: string, env: Environment): Promise<string> {
  const text = name === '-' ? await textOrStdin(name) : readTextFile(expandPath(name, env))?.text;
  if (text !== undefined) return text;
  throw new ThriftError('read_failed', `Cannot read ${name}: it does not exist. Check the path.`);
}

/** @returns no plan if the rules are to decide. */
export async function obtainPlan(
  file: SlimFile,
  flags: PlanFlags,
  env: Environment,
  notify: (text: string) => void,
): Promise<{ plan?: string; cost?: PlanningCost }> {
  if (flags.plan !== undefined) return { plan: await readPlanFile(flags.plan, env) };
  const client = planningClients().find(({ id, setup }) => setup.program === flags.with || id === flags.with);
  const { saved } = file;
  const earlier = flags.replan ? undefined : client ? saved.any() : saved.pending();
  if (earlier !== undefined) {
    if (client) saved.save(earlier);
    notify(`Using the plan saved in ${saved.pendingFile}. To plan afresh, give --replan.`);
    return { plan: earlier };
  }
  if (!client && !flags.replan && saved.isOutdated) {
    const message =
      'The file has changed since its plan was saved. Give --with to ask your agent again, or --replan to use the built-in rules.';
    if (flags.apply) throw new ThriftError('plan_outdated', message);
    notify(message);
  }
  if (!client) return {};
  const answer = await askShowingProgress(file, { client, model: flags.model, env }, notify);
  saved.save(answer.plan);
  notify(`The plan is saved in ${saved.pendingFile}, so --apply needs no second call.`);
  return answer;
}
