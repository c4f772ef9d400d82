// Quotes a parcel's conversation, and sends the next part of it under the owner's controls.
import { allowanceFor } from '../../accounting/controls.js';
import type { Site } from '../../clients/client.js';
import type { HookReply } from '../../clients/hook-format.js';
import { siteOf } from '../../clients/site.js';
import { findSpeaker } from '../../conversations/dialogue/find.js';
import { handoffOf } from '../../conversations/dialogue/handoff.js';
import { type Quotation, wrap } from '../../conversations/dialogue/quote.js';
import { readDialogue } from '../../conversations/dialogue/read.js';
import { wordsOf } from '../../conversations/dialogue/words.js';
import { statOrNothing } from '../../disk/files.js';
import { SESSION_HOOK } from '../../disk/hook-health.js';
import { formatCount, plural } from '../../text/display.js';
import { countTokens } from '../../text/tokens.js';
import type { HookCall } from '../call.js';
import { chargeText } from '../charge.js';
import { resumeOptimiser } from '../optimiser.js';
import { fitsClient, labelled } from '../slice-format.js';
import { nextPart, type Parcel, saveProgress } from './parcel.js';
import type { Origin } from './pending.js';

const LONG_READ_BYTES = 4_000_000;

export const siteOfCall = ({ input, env }: HookCall): Site => siteOf({ cwd: input.launchFolder, env });

/** The session hook's limits bind all that it carries, and so do those of the sub-agent that gets it. */
export function allowedTokens({ paths, input, flags }: HookCall, tokens: number): number {
  const names = [SESSION_HOOK.agentId, (input.agentId && input.agentType) || flags.text('agent-id') || []].flat();
  return Math.min(...names.map((name) => allowanceFor(paths.controlPath, name, tokens).budgetTokens));
}

export function charge(call: HookCall, text: string): void {
  chargeText(call, SESSION_HOOK.agentId, countTokens(labelled(call, text)));
}

/** Undefined if the transcript is gone. */
export function parcelOf(of: Parcel['of'], origin: Origin): Parcel | undefined {
  const stats = statOrNothing(origin.path);
  // A packed transcript is longer than its file, and no longer grows.
  const untilBytes = origin.path.endsWith('.zst') ? Number.MAX_SAFE_INTEGER : stats?.size;
  return stats?.isFile() && untilBytes ? { ...origin, of, untilBytes, sentCharacters: 0, partCount: 0 } : undefined;
}

interface Quoted extends Quotation {
  /** For the user. */
  what: string;
}

function quote(call: HookCall, parcel: Parcel, otherText: string): Quoted | undefined {
  const client = findSpeaker(parcel.client);
  if (!client) return undefined;
  const { of, untilBytes, isAhead } = parcel;
  if (untilBytes > LONG_READ_BYTES) resumeOptimiser();
  const dialogue = readDialogue(
    { ...parcel, client },
    { site: siteOfCall(call), untilBytes, hasWork: of === 'handoff' },
  );
  if (of === 'messages') {
    const isSubAgent = call.input.agentId !== undefined;
    const words = wordsOf(dialogue, { budgetTokens: parcel.budgetTokens, isSubAgent, isAhead });
    return words && { ...words, what: isSubAgent ? "kept the sub-agent's task" : describeKept(words) };
  }
  for (let budgetTokens = parcel.budgetTokens; ; budgetTokens = Math.floor(budgetTokens * 0.8)) {
    const handoff = handoffOf(dialogue, budgetTokens);
    // A client that takes no parts gets a shorter handoff, and not the start of a long one.
    if (handoff && !call.client.hooks.longText && !fitsClient(call.client, `${wrap(handoff)}\n${otherText}`)) continue;
    return (
      handoff && { ...handoff, what: `handed over the ${client.name} conversation ${parcel.sessionId.slice(0, 8)}` }
    );
  }
}

function describeKept({ keptCount, messageCount }: { keptCount: number; messageCount: number }): string {
  if (messageCount === 0) return 'kept the open tasks and the files edited';
  const messages = messageCount === 1 ? 'message' : plural(messageCount, 'message');
  return keptCount === messageCount ? `kept your ${messages}` : `kept ${formatCount(keptCount)} of your ${messages}`;
}

/** @param otherText what the same reply says besides. The client's limit is on both. */
export function send(call: HookCall, parcel: Parcel | undefined, turn: number, otherText = ''): HookReply | undefined {
  let quoted: Quoted | undefined;
  try {
    if (parcel && allowedTokens(call, 1) > 0) quoted = quote(call, parcel, otherText);
  } catch (error) {
    // The hooks that wait for their turn must still get it.
    call.report(error);
  }
  const { text, rest } = parcel && quoted ? nextPart(call, parcel, quoted, otherText) : { text: '', rest: undefined };
  try {
    saveProgress(call, { parcel: rest, turn, isAhead: parcel?.isAhead });
  } catch (error) {
    // The first part is worth having from a read-only home too. A later one would repeat at every prompt.
    if (parcel?.partCount !== 0) throw error;
    call.report(error);
  }
  if (!quoted || text === '') return undefined;
  charge(call, text);
  const notice = `Thrift ${quoted.what} (${plural(countTokens(wrap(quoted)), 'token')}).`;
  return { context: text, notice: parcel?.partCount === 0 ? notice : undefined };
}
