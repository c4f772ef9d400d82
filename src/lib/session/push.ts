// A recall on behalf of a hook: never twice in a context, within its cap and within what the client takes.

import type { Allowance } from '../accounting/controls.js';
import type { MeterRow } from '../accounting/meter/rows.js';
import { deadlineIn } from '../base/deadline.js';
import { ThriftError } from '../base/errors.js';
import type { HookReply } from '../clients/hook-format.js';
import { type Recall, recall } from '../memory/recall/recall.js';
import type { RecallRequest } from '../memory/recall/request.js';
import { formatCount, plural } from '../text/display.js';
import { fingerprintOf } from '../text/fingerprint.js';
import { countTokens } from '../text/tokens.js';
import type { HookContext } from './context.js';
import { filesHeldBy } from './opening.js';
import { fitsClient, HOOK_FORMAT, labelled } from './slice-format.js';

export const START_BUDGET_TOKENS = 1500;
export const PUSH_BUDGET_TOKENS = 500;
/** The most that a context is pushed after its start, besides what `slim` earned for topics. */
export const MEMORY_CAP_TOKENS = 2000;
const INDEXING_MS = 400;
const MAX_CHARACTERS = 9000;

export type Ask = Omit<RecallRequest, 'receipt'>;

/** The owner's limits on the hook bind it also where it speaks to a named agent. */
export function allowanceOf({ workspace, via, agentId }: HookContext, tokens: number): Allowance {
  const own = workspace.allowance(agentId, tokens);
  const hooks = agentId === via ? own : workspace.allowance(via, own.budgetTokens);
  return hooks.limitedBy ? hooks : own;
}

/** One slice for the context. Nothing is recorded but the receipt. */
export function recallFor(context: HookContext, ask: Ask): Recall {
  const { call, netChange } = context;
  const workspace = {
    ...context.workspace,
    allowance: (_agentId: string, tokens: number) => allowanceOf(context, tokens),
    meter: (row: MeterRow) => netChange.attach({ ...row, agentId: context.agentId }),
  };
  const request: RecallRequest = {
    // A hook's own name has no notebook or folder of notes to look for.
    agentId: context.agentId === context.via && ask.task ? undefined : context.agentId,
    sessionId: call.input.sessionId,
    format: HOOK_FORMAT,
    skipInstructionFiles: true,
    loadedFiles: filesHeldBy(context.state, context.root),
    alreadyHeld: context.state.held,
    metering: 'when-injected',
    receipt: { via: context.via },
    ...ask,
  };
  const recallWithin = (maxCharacters: number): Recall =>
    recall(workspace, { ...request, maxCharacters, indexingDeadline: deadlineIn(INDEXING_MS) });
  let result = recallWithin(MAX_CHARACTERS);
  // Escapes and bytes count towards the client's limit too, and only the finished text shows how many there are.
  while (result.text && !fitsClient(call.client, context.precedingText + result.text)) {
    result = recallWithin(Math.floor(result.text.length * 0.8));
  }
  const { limitedBy, notice } = result.allowance;
  if (limitedBy === 'damaged-controls') call.report(new ThriftError('damaged_controls', notice ?? limitedBy));
  return result;
}

function noticeOn({ memories, receipt, shortfall }: Recall): string | undefined {
  if (shortfall === 'indexing')
    return 'Thrift is still indexing its memories and notes. Run "thrift recall" to finish that now.';
  if (memories.length === 0) return undefined;
  return `Thrift recalled ${plural(memories.length, 'memory', 'memories')} (${plural(receipt.injectedTokens, 'token')}).`;
}

/** Charges the slice as the model will get it, and notes that the context holds it. Returns the charge. */
function record({ state, netChange }: HookContext, result: Recall, asSent: string): number {
  if (result.text === '') return 0;
  const tokens = countTokens(asSent);
  netChange.charge('hook', tokens);
  state.add({ held: result.fingerprints });
  // A fork will find this slice in its transcript, among those that it inherited and has yet to pay for.
  if (state.isFork) state.add({ chargedSlices: [fingerprintOf(result.text)] });
  return tokens;
}

/** What a context gets as it begins: pinned memories, this session's notes, the agent's own, then the newest. */
export function openingAsk(sessionId: string | undefined, budgetTokens: number): Ask {
  return {
    budgetTokens,
    skipTopics: true,
    favour: { tags: sessionId ? [`session:${sessionId}`] : [], scopes: ['session', 'agent', 'project'] },
    footer: (pieces) => (pieces > 0 ? `(${formatCount(pieces)} more left out; use Thrift's recall tool.)\n` : ''),
  };
}

/** A context that has had its opening, as on a resume, gets only what was pinned since. */
export function pushOpening(context: HookContext, budgetTokens: number, isRepeat: boolean): HookReply {
  const ask = openingAsk(context.call.input.sessionId, budgetTokens);
  const result = recallFor(context, isRepeat ? { ...ask, footer: undefined, accepts: ({ pinned }) => !!pinned } : ask);
  // Logged once a context, for `thrift doctor`, which checks the store's own lines itself.
  const skipped = result.warnings.find((warning) => !warning.includes(context.call.paths.storePath));
  if (skipped) context.call.report(new ThriftError('source_skipped', skipped));
  record(context, result, labelled(context.call, result.text));
  return { context: result.text, notice: noticeOn(result) };
}

/** The memories and pieces of notes that bear on a task. `asSent` gives the slice as it will stand in the request. */
export function pushPieces(context: HookContext, ask: Ask, asSent: (text: string) => string): HookReply {
  const { call, state } = context;
  const capTokens = call.flags.count('context-cap') ?? MEMORY_CAP_TOKENS + state.topicTokens;
  const roomTokens = capTokens - state.pushedTokens;
  const labelTokens = Math.ceil(asSent('').length / 4);
  const budgetTokens = Math.min(ask.budgetTokens, roomTokens - labelTokens);
  if (budgetTokens <= 0) return {};

  const result = recallFor(context, { floor: 'strict', ignorePins: true, ...ask, budgetTokens });
  const pushedTokens = record(context, result, asSent(result.text));
  if (pushedTokens > 0) state.add({ pushedTokens });
  return { context: result.text, notice: noticeOn(result) };
}
