// Carries out what `decide` says: whole topics, then what memories add, as one push with one receipt.
import { sum } from '../base/values.js';
import type { HookReply } from '../clients/hook-format.js';
import { plural } from '../text/display.js';
import { countTokens } from '../text/tokens.js';
import type { HookContext } from './context.js';
import { type Decision, decide, type Occasion, TOPIC_BUDGET_TOKENS } from './delivery/decide.js';
import { digestOf } from './delivery/digest.js';
import { holdingOf, noteArrived, topicsAround } from './delivery/in-context.js';
import { leavingToClient } from './delivery/native.js';
import type { Topic } from './delivery/topic.js';
import { denialText } from './delivery/wording.js';
import { type Ask, allowanceOf, PUSH_BUDGET_TOKENS, pushPieces } from './push.js';
import { meteredTopics } from './row-grounds.js';
import { fitsClient, HEADER, labelled } from './slice-format.js';
import { withDigests } from './topic-cache.js';

const HEADER_TOKENS = 5;

export interface Delivery {
  /** What brings topics. */
  occasion?: Occasion;
  /** Default: those where the agent is. */
  topics?: readonly Topic[];
  /** What to recall from memories and notes. */
  ask?: Omit<Ask, 'budgetTokens'>;
  /** The text as it will stand in the request. */
  asSent?(text: string): string;
}

const joinedText = (arrived: readonly Decision[]): string => arrived.map(({ text }) => text).join('\n');

/** The owner's controls and the hook's flags bind topics and memories together. */
function budgetOf(context: HookContext): number {
  const { flags } = context.call;
  const asked = flags.count('budget') ?? TOPIC_BUDGET_TOKENS + PUSH_BUDGET_TOKENS;
  const leftTokens = (flags.count('context-cap') ?? Number.POSITIVE_INFINITY) - context.state.pushedTokens;
  return Math.min(allowanceOf(context, asked).budgetTokens, leftTokens);
}

function meter(
  context: HookContext,
  topics: readonly Topic[],
  decisions: readonly Decision[],
  by: string,
  tokens: number,
): void {
  const { call, netChange, agentId, via } = context;
  const { receipt } = netChange;
  const injectedTokens = (receipt?.injectedTokens ?? 0) + tokens;
  const baselineTokens = (receipt?.baselineTokens ?? 0) + sum(topics, (topic) => digestOf(topic).tokens);
  const counts = { injectedTokens, baselineTokens, savedTokens: baselineTokens - injectedTokens };
  netChange.attach({
    at: call.now,
    agentId,
    via,
    ...receipt,
    ...counts,
    topics: meteredTopics(context.state, decisions, by),
  });
}

function noticeOn(arrived: readonly Decision[], tokens: number): string {
  const names = arrived.map(
    ({ topic, arrives }) =>
      `${arrives === 'whole' ? 'sent the agent' : 'pointed the agent to'} ${topic.path.replace(/^.*\//, '')}`,
  );
  return `Thrift ${names.join(' and ')} (${plural(tokens, 'token')}).`;
}

const hasArrived = ({ arrives }: Decision): boolean => arrives !== 'no';

function decisionsFor(
  context: HookContext,
  topics: readonly Topic[],
  occasion: Occasion,
  budgetTokens: number,
  frame: (text: string) => string,
): Decision[] {
  const { call, state, root, precedingText } = context;
  const limits = {
    budgetTokens: call.flags.count('budget') === undefined ? Math.min(budgetTokens, TOPIC_BUDGET_TOKENS) : budgetTokens,
    fits: (text: string): boolean => fitsClient(call.client, precedingText + frame(text)),
  };
  const holding = leavingToClient(context, topics, holdingOf(state, root, topics), occasion);
  return decide(topics, holding, occasion, limits);
}

/** After a conversation's first task, a prompt needs more evidence to bring anything. */
function inConversation({ state }: HookContext, delivery: Delivery): Delivery {
  const { occasion, ask } = delivery;
  if (occasion?.kind !== 'prompt') return delivery;
  if (state.isUnderWay || state.isFork)
    return { ...delivery, occasion: { ...occasion, isFollowUp: true }, ask: ask && { ...ask, floor: 'follow-up' } };
  state.add({ isUnderWay: true });
  return delivery;
}

export function deliver(context: HookContext, delivery: Delivery): HookReply {
  const { call, state, netChange, workspace } = context;
  const { occasion, ask, asSent = (text) => labelled(call, text) } = inConversation(context, delivery);
  const around = delivery.topics ?? topicsAround(workspace.sources, state, [call.input.cwd]);
  const topics = withDigests(call, context.root, around);
  const budgetTokens = budgetOf(context);
  const headed = (text: string): string => `${HEADER}\n${text}`;
  const decisions = occasion ? decisionsFor(context, topics, occasion, budgetTokens - HEADER_TOKENS, headed) : [];
  const arrived = decisions.filter(hasArrived);
  const text = joinedText(arrived);
  const [ownTokens, sentTokens] = text ? [countTokens(text), countTokens(asSent(headed(text)))] : [0, 0];
  if (text) noteArrived(state, arrived, sentTokens);

  context.precedingText += text;
  const piecesBudget = Math.min(
    call.flags.count('budget') ?? PUSH_BUDGET_TOKENS,
    budgetTokens - ownTokens - Number(!!text),
  );
  const skipFiles = topics.map(({ path }) => path);
  let pieces: HookReply = {};
  // A store that cannot be read must not cost the agent its rules.
  context.tolerating(() => {
    if (ask) pieces = pushPieces(context, { ...ask, skipFiles, budgetTokens: piecesBudget }, asSent);
  });
  if (!text) {
    if (pieces.context) meter(context, topics, decisions, occasion?.kind ?? '', 0);
    return pieces;
  }

  // Memories have paid for the header and the label.
  netChange.charge('hook', pieces.context ? ownTokens : sentTokens);
  meter(context, topics, decisions, occasion?.kind ?? '', pieces.context ? ownTokens : countTokens(headed(text)));
  return {
    context: pieces.context ? `${pieces.context}\n${text}` : headed(text),
    notice: `${noticeOn(arrived, ownTokens)} ${pieces.notice ?? ''}`.trim(),
  };
}

/** The call is charged too, since the agent must write it a second time. */
export function denyOnce(context: HookContext, topics: readonly Topic[], command: string): HookReply | undefined {
  const { call, state, netChange } = context;
  const budgetTokens = budgetOf(context) - countTokens(denialText(''));
  const arrived = decisionsFor(context, topics, { kind: 'command', command }, budgetTokens, denialText).filter(
    hasArrived,
  );
  if (arrived.length === 0) return undefined;
  const denial = denialText(joinedText(arrived));
  const { tool } = call.input;
  const asSent = call.client.hooks.labelledDenial?.(denial, call.input) ?? denial;
  const tokens = countTokens([tool?.name, JSON.stringify(tool?.input), asSent].join('\n'));
  noteArrived(state, arrived, tokens);
  netChange.charge('hook', tokens);
  meter(context, withDigests(call, context.root, topics), arrived, 'command', countTokens(denial));
  return { denial, notice: `${noticeOn(arrived, tokens)} The command was blocked once, and may be run again.` };
}
