// Reads from a transcript what no hook saw: what a context was given before a fork or in a sub-agent's task, and
// a compaction that the client does not report.
import fs from 'node:fs';
import path from 'node:path';
import { eventsBackwards, type TranscriptEvent, type TranscriptFormat } from '../clients/transcript-format.js';
import { statOrNothing } from '../disk/files.js';
import { HEADER } from './slice-format.js';

export interface Replay {
  /** Thrift's slices since the last compaction. */
  slices: string[];
  wasCompacted: boolean;
  endBytes: number;
}

function slicesIn(event: TranscriptEvent): string[] {
  return event.kind === 'added' && event.text.includes(HEADER) ? [event.text.slice(event.text.indexOf(HEADER))] : [];
}

/** A fork names no parent. The transcript that was last written beside its own is the likeliest. */
export function likelyParentOf(transcript: string): string | undefined {
  const folder = path.dirname(transcript);
  const names = statOrNothing(folder)?.isDirectory() ? fs.readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => ({ name, at: statOrNothing(path.join(folder, name))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at)
    .map(({ name }) => path.join(folder, name))[0];
}

function sizeOf(file: string | undefined): number | undefined {
  const stats = file ? statOrNothing(file) : undefined;
  return stats?.isFile() ? stats.size : undefined;
}

/** Undefined if there is no transcript yet. */
export function replay(format: TranscriptFormat, file: string | undefined, seenBytes = 0): Replay | undefined {
  const endBytes = sizeOf(file);
  if (!file || endBytes === undefined) return undefined;
  const slices: string[] = [];
  for (const event of eventsBackwards(file, format, [HEADER, format.markers.compaction], endBytes, seenBytes)) {
    if (event.kind === 'compaction') return { slices, wasCompacted: true, endBytes };
    slices.push(...slicesIn(event));
  }
  return { slices, wasCompacted: false, endBytes };
}

/** A prompt that sets off a compaction is not summarised. It moves to the new context, and its slice with it. */
export function unansweredSlices(format: TranscriptFormat | undefined, file: string | undefined): string[] {
  if (!format || !file) return [];
  const endBytes = sizeOf(file);
  for (const event of endBytes ? eventsBackwards(file, format, [HEADER, format.markers.reply], endBytes) : []) {
    if (event.kind === 'reply') break;
    if (event.kind === 'added' && event.by === 'prompt-hook' && event.text.includes(HEADER)) return slicesIn(event);
  }
  return [];
}
