import type { Place, Tuning } from '../../clients/client.js';
import type { ContextWindow, TranscriptFormat } from '../../clients/transcript-format.js';
import { formatCount } from '../../text/display.js';
import { readContextSize, windowFor } from './context-size.js';
import { markReached, type StepSettings } from './steps.js';

const UNSAVED_BYTES = 256 * 1024;

export interface WatchState {
  /** The mark of the last reminder in this context, or 0. */
  markTokens: number;
  /** How much of the transcript has been searched for a compaction. */
  seenBytes: number;
}

export interface WatchRequest {
  format: TranscriptFormat;
  tuning?: Tuning;
  transcriptPath: string;
  /** Where the client was started, which decides whose settings it read. */
  place: Place;
  steps: StepSettings;
  windowTokens?: number;
}

export interface Crossing extends ContextWindow {
  tokens: number;
}

/** The session's next state, and the crossing if a reminder is due. Undefined without a transcript. */
export function watchContext(
  request: WatchRequest,
  before?: WatchState,
): { state: WatchState; crossing?: Crossing } | undefined {
  const size = readContextSize(request.transcriptPath, request.format, before?.seenBytes);
  if (!size) return undefined;
  const window = windowFor(
    { transcript: request.format, tuning: request.tuning },
    size,
    request.place,
    request.windowTokens,
  );
  const tokens = size.isEstimate ? Math.min(size.tokens, window.windowTokens) : size.tokens;

  // A rewind, or a compaction that leaves no record, shows only as a fall. A small one must not repeat a reminder.
  const isNewContext = !before || size.wasCompacted || tokens < before.markTokens / 2;
  const remindedAt = isNewContext ? 0 : before.markTokens;
  const reached = markReached(tokens, window, request.steps);
  return {
    state: { markTokens: Math.max(reached, remindedAt), seenBytes: size.sizeBytes },
    crossing: reached > remindedAt ? { tokens, ...window } : undefined,
  };
}

/** Searching a short stretch again at the next call is cheaper than a write now. */
export function isWorthSaving(before: WatchState, after: WatchState): boolean {
  const grownBytes = after.seenBytes - before.seenBytes;
  return after.markTokens !== before.markTokens || grownBytes < 0 || grownBytes > UNSAVED_BYTES;
}

export const sessionTag = (sessionId: string): string => `session:${sessionId}`;

/** What the model and the user are told. The memories keep the default scope, so later sessions recall them too. */
export function describeCrossing(
  crossing: Crossing,
  compactCommand: string,
  sessionId: string,
): { context: string; notice: string } {
  const { tokens, windowTokens, compactsAtTokens = Infinity } = crossing;
  const usage = `context is at ${formatCount(tokens)} of ${formatCount(windowTokens)} tokens (${Math.round((100 * tokens) / windowTokens)}%)`;
  // Past this point the client compacts first, and the model reads the reminder afterwards.
  const caveat = tokens >= compactsAtTokens ? ', unless the conversation was just compacted' : '';
  const point = compactsAtTokens < windowTokens ? `, and is compacted at about ${formatCount(compactsAtTokens)}` : '';
  return {
    context:
      `Thrift: ${usage}. If decisions were made that later conversations will need, call remember once, with those ` +
      `as texts and tags ["${sessionTag(sessionId)}"]. Save no progress or plans: the user's words and the tasks ` +
      `outlast a compaction. Finish the user's task, then suggest ${compactCommand}${caveat}.`,
    notice: `Thrift: ${usage}${point}. The agent was asked to save lasting decisions.`,
  };
}
