import fs from 'node:fs';
import { fileError } from '../../base/errors.js';
import { parseJsonObject } from '../../base/values.js';
import { statOrNothing } from '../../disk/files.js';
import { linesBackwards } from './lines-backwards.js';
import { TRANSCRIPT_FORMATS, type TranscriptFormat, type Usage, type WatchedClient } from './records.js';

/** Room for several pasted images after the last reply. */
const MAX_SCAN_BYTES = 32 * 1024 * 1024;
const BYTES_PER_TOKEN = 4;

export interface ContextSize extends Usage {
  /** No usage was found, so `tokens` comes from the size of the file. */
  isEstimate: boolean;
  /** A compaction follows the last usage, or lies past `seenBytes`. */
  wasCompacted: boolean;
  sizeBytes: number;
}

function scan(descriptor: number, format: TranscriptFormat, sizeBytes: number, seenBytes: number): ContextSize {
  let usage: Usage | undefined;
  let wasCompacted = false;
  for (const { bytes, endBytes } of linesBackwards(descriptor, Math.max(0, sizeBytes - MAX_SCAN_BYTES), sizeBytes)) {
    if (usage && endBytes <= seenBytes) break;
    const markers = [usage ? undefined : format.usageMarker, format.compactionMarker];
    if (!markers.some((marker) => marker && bytes.includes(marker))) continue;
    const found = format.read(parseJsonObject(bytes.toString().trim()) ?? {});
    wasCompacted = found === 'compaction';
    if (found === 'compaction') break;
    if (found && found.tokens > 0) usage ??= found;
  }
  // Right after a compaction there is no usage yet, and the context is small.
  const isEstimate = !usage && !wasCompacted;
  const tokens = isEstimate ? Math.ceil(sizeBytes / BYTES_PER_TOKEN) : 0;
  return { tokens, ...usage, isEstimate, wasCompacted, sizeBytes };
}

/**
 * Reads back from the end to the last real usage, and on to `seenBytes` in search of a compaction.
 * Undefined if there is no transcript, as at a session's first prompt.
 */
export function readContextSize(file: string, client: WatchedClient, seenBytes = Infinity): ContextSize | undefined {
  const stats = statOrNothing(file);
  if (!stats?.isFile()) return undefined;
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file, 'r');
    return scan(descriptor, TRANSCRIPT_FORMATS[client], stats.size, seenBytes);
  } catch (error) {
    throw fileError('read', file, error);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
