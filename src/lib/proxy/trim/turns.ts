import type { Entry } from './entry.js';

/** A user's prompt and all that follows from it: the entries from `start` up to `end`. */
export interface Turn {
  start: number;
  /** Where the model first answers. The entries before it are the request that opened the turn. */
  firstReply: number;
  end: number;
}

/** For each entry, the last entry that answers one of its calls. A call that is still running reaches for ever. */
function callReach(entries: readonly Entry[]): number[] {
  const calls = new Map<string, { madeAt: number; reach: number }>();
  const made: { madeAt: number; reach: number }[] = [];
  entries.forEach((entry, index) => {
    for (const id of entry.calls) {
      const call = { madeAt: index, reach: index };
      calls.set(id, call);
      made.push(call);
    }
    for (const { call: id, isFinal } of entry.answers) {
      const call = calls.get(id);
      if (call) call.reach = isFinal ? index : Number.POSITIVE_INFINITY;
    }
  });
  const reaches = entries.map((_, index) => index);
  for (const { madeAt, reach } of made) reaches[madeAt] = Math.max(reaches[madeAt] ?? 0, reach);
  return reaches;
}

/**
 * A turn begins where the user speaks after the model and no call is waiting. A prompt that follows a tool result
 * begins none: it may be an interruption, or the image that a tool returned.
 */
export function splitTurns(entries: readonly Entry[]): Turn[] {
  const reaches = callReach(entries);
  const starts = [0];
  let lastKind: Entry['kind'] | undefined;
  let reach = -1;
  entries.forEach(({ kind }, index) => {
    if (kind === 'prompt' && lastKind === 'reply' && index > reach) starts.push(index);
    if (kind !== 'aside') lastKind = kind;
    reach = Math.max(reach, reaches[index] ?? 0);
  });
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? entries.length;
    const offset = entries.slice(start, end).findIndex((entry) => entry.kind === 'reply');
    return { start, firstReply: offset < 0 ? end : start + offset, end };
  });
}
