import { fileError } from '../../base/errors.js';
import type { ClientWith, Place } from '../../clients/client.js';
import { siteOf } from '../../clients/site.js';
import { type ContextWindow, eventsBackwards, type TranscriptFormat } from '../../clients/transcript-format.js';
import { statOrNothing } from '../../disk/files.js';

const BYTES_PER_TOKEN = 4;
const LARGE_WINDOW = 1_000_000;

export interface ContextSize {
  /** The input of the last request, cached or not. */
  tokens: number;
  model?: string;
  windowTokens?: number;
  /** No usage was found, so `tokens` comes from the size of the file. */
  isEstimate: boolean;
  /** A compaction follows the last usage, or lies past `seenBytes`. */
  wasCompacted: boolean;
  sizeBytes: number;
}

function scan(file: string, format: TranscriptFormat, sizeBytes: number, seenBytes: number): ContextSize {
  const { usage, compaction } = format.markers;
  for (const event of eventsBackwards(file, format, [usage, compaction], sizeBytes)) {
    // Right after a compaction there is no usage yet, and the context is small.
    if (event.kind === 'compaction' && !event.isSubAgent)
      return { tokens: 0, isEstimate: false, wasCompacted: true, sizeBytes };
    if (event.kind !== 'usage' || event.isSubAgent || event.promptTokens === 0) continue;

    const { promptTokens: tokens, model, requestedModel = model, windowTokens, endBytes } = event;
    const earlier = endBytes > seenBytes ? [...eventsBackwards(file, format, [compaction], endBytes, seenBytes)] : [];
    const wasCompacted = earlier.some((it) => it.kind === 'compaction' && !it.isSubAgent);
    return { tokens, model: requestedModel, windowTokens, isEstimate: false, wasCompacted, sizeBytes };
  }
  return { tokens: Math.ceil(sizeBytes / BYTES_PER_TOKEN), isEstimate: true, wasCompacted: false, sizeBytes };
}

/**
 * Reads back from the end to the last real usage, and on to `seenBytes` in search of a compaction.
 * Undefined if there is no transcript, as at a session's first prompt.
 */
export function readContextSize(file: string, format: TranscriptFormat, seenBytes = Infinity): ContextSize | undefined {
  const stats = statOrNothing(file);
  try {
    return stats?.isFile() ? scan(file, format, stats.size, seenBytes) : undefined;
  } catch (error) {
    throw fileError('read', file, error);
  }
}

/** `givenTokens` is a window that the user or the client stated, which beats the inferred one. */
export function windowFor(
  { transcript, tuning }: Pick<ClientWith<'transcript'>, 'transcript' | 'tuning'>,
  size: ContextSize,
  place: Place,
  givenTokens?: number,
): ContextWindow {
  const assumed = size.windowTokens ?? transcript.windowTokens(size.model, place.env);
  // A request that was answered fitted, so usage past the assumed window disproves it.
  const fits = size.isEstimate || size.tokens <= assumed;
  const windowTokens = givenTokens ?? (fits ? assumed : Math.ceil(size.tokens / LARGE_WINDOW) * LARGE_WINDOW);
  return { windowTokens, compactsAtTokens: tuning?.compaction.inForce(siteOf(place), size.model, windowTokens).value };
}
