// What a context is given from earlier conversation: the user's words after a compaction, a handoff that waits for
// it, or one line on how to ask for one.
import { sleep } from '../../base/deadline.js';
import { DAY_MS } from '../../base/time.js';
import { requireCount } from '../../base/values.js';
import type { HookReply } from '../../clients/hook-format.js';
import { isSameSession, projectSources } from '../../conversations/dialogue/find.js';
import { hasDialogue, readOwnDialogue } from '../../conversations/dialogue/read.js';
import { WORDS_BUDGET_TOKENS } from '../../conversations/dialogue/words.js';
import { statOrNothing } from '../../disk/files.js';
import { countTokens } from '../../text/tokens.js';
import type { HookCall } from '../call.js';
import { transcriptOf } from '../context.js';
import { fitsClient } from '../slice-format.js';
import { type Parcel, readProgress, saveProgress } from './parcel.js';
import { pendingHandoff, type Recipient, takeHandoff } from './pending.js';
import { allowedTokens, charge, parcelOf, send, siteOfCall } from './send.js';

/** Over a weekend. */
const RECENT_MS = 4 * DAY_MS;
/** A client also records a session in which nothing was asked. A longer transcript is not read to find out. */
const MAX_EMPTY_BYTES = 64 * 1024;
const HINT = "To go on from this project's last conversation, call Thrift's recall with earlier: true.";

/** Half of the time that the wiring gives a hook. */
const TURN_WAIT_MS = 5000;
const POLL_MS = 15;

/** Names the client's process, as far as its hooks can tell. A hook that the MCP server runs is that process's child. */
export function clientProcessOf({ client, env, stores }: HookCall): string {
  return `${client.id} ${stores ? process.ppid : (client.hooks.processOf?.(env) ?? '')}`;
}

function wordsBudgetOf(call: HookCall): number {
  const { THRIFT_WORDS_BUDGET: named } = call.env;
  try {
    return (
      call.flags.count('words-budget') ?? (named ? requireCount('THRIFT_WORDS_BUDGET', named) : WORDS_BUDGET_TOKENS)
    );
  } catch (error) {
    call.report(error);
    return WORDS_BUDGET_TOKENS;
  }
}

export function wordsParcel(call: HookCall): Parcel | undefined {
  const [path, { sessionId }] = [transcriptOf(call), call.input];
  const budgetTokens = allowedTokens(call, wordsBudgetOf(call));
  if (!path || !sessionId || budgetTokens === 0) return undefined;
  return parcelOf('messages', { client: call.client.id, path, sessionId, budgetTokens });
}

/** The handoff of the very conversation that was cleared comes before one for any new context. */
function recipientsOf(call: HookCall): Recipient[] {
  const anyone = { home: call.paths.home, site: siteOfCall(call) };
  return call.input.source === 'startup' ? [anyone] : [{ ...anyone, clearedBy: clientProcessOf(call) }, anyone];
}

function hint(call: HookCall, otherText: string): HookReply | undefined {
  const tokens = countTokens(HINT);
  if (allowedTokens(call, tokens) < tokens || !fitsClient(call.client, `${HINT}\n${otherText}`)) return undefined;
  const site = siteOfCall(call);
  for (const source of projectSources(site, { since: call.now - RECENT_MS })) {
    if (isSameSession(source.sessionId, call.input.sessionId ?? '')) continue;
    const isSmall = (statOrNothing(source.path)?.size ?? 0) < MAX_EMPTY_BYTES;
    if (isSmall && !hasDialogue(readOwnDialogue(source, { site }))) continue;
    charge(call, HINT);
    return { context: HINT };
  }
  return undefined;
}

export function carryIntoNewContext(call: HookCall, otherText = ''): HookReply | undefined {
  // A handoff that the owner's controls would withhold waits for a context that may have it.
  if (allowedTokens(call, 1) === 0) return undefined;
  for (const recipient of recipientsOf(call)) {
    // The hooks for the later parts must see one of the two files at all times.
    const origin = takeHandoff(recipient, call.now, () => saveProgress(call, { turn: 0 }));
    if (!origin) continue;
    const budgetTokens = allowedTokens(call, origin.budgetTokens);
    return send(call, parcelOf('handoff', { ...origin, budgetTokens }), 1, otherText);
  }
  return hint(call, otherText);
}

const isNewContext = ({ input }: HookCall): boolean =>
  !input.agentId && (input.source === 'startup' || input.source === 'clear');

/** For the first of the session's start hooks. */
export function carryAtStart(call: HookCall, otherText = ''): HookReply | undefined {
  if (!call.input.sessionId) return undefined;
  if (isNewContext(call)) return carryIntoNewContext(call, otherText);
  return call.input.source === 'compact' && call.client.said ? send(call, wordsParcel(call), 1, otherText) : undefined;
}

function isTurnComing(call: HookCall, turn: number): boolean {
  if (call.input.source === 'compact') return true;
  if (!isNewContext(call) || allowedTokens(call, 1) === 0) return false;
  const isPending = recipientsOf(call).some((recipient) => pendingHandoff(recipient, call.now));
  return isPending || (readProgress(call)?.turn ?? turn) < turn;
}

/** For the later ones, which the client starts at the same time. */
export function carryInTurn(call: HookCall, turn: number): HookReply | undefined {
  for (const end = Date.now() + TURN_WAIT_MS; call.input.sessionId && Date.now() < end; ) {
    const progress = readProgress(call);
    if (progress?.turn === turn - 1) return send(call, progress.parcel, turn);
    if (!isTurnComing(call, turn)) break;
    sleep(POLL_MS);
  }
  return undefined;
}
