// Reads from Claude Code's transcript what a context was given while no context log was kept for it: before a fork,
// or in a sub-agent's task.
import fs from 'node:fs';
import path from 'node:path';
import { isObject, parseJsonObject } from '../base/values.js';
import { statOrNothing } from '../disk/files.js';
import { linesBackwards } from '../session/watch/lines-backwards.js';
import { HEADER } from './slice-format.js';

const MAX_REPLAYED_BYTES = 32 * 1024 * 1024;

export interface Replay {
  /** Thrift's slices since the last compaction. */
  slices: string[];
  wasCompacted: boolean;
  endBytes: number;
}

function slicesIn({ type, attachment, message, isSidechain }: Record<string, unknown>): string[] {
  const isInjection = isObject(attachment) && attachment.type === 'hook_additional_context';
  const isTask = type === 'user' && isSidechain === true && isObject(message);
  const texts: unknown[] = [isInjection ? attachment.content : [], isTask ? message.content : []].flat();
  return texts.flatMap((text) =>
    typeof text === 'string' && text.includes(HEADER) ? text.slice(text.indexOf(HEADER)) : [],
  );
}

export function subAgentTranscript(sessionTranscript: string, subAgentId: string): string {
  return path.join(sessionTranscript.replace(/\.jsonl$/, ''), 'subagents', path.basename(`agent-${subAgentId}.jsonl`));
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

/** Last first, and only those that hold a slice or `word`. */
function* recordsBackwards(
  file: string,
  fromBytes: number,
  toBytes: number,
  word: string,
): Generator<Record<string, unknown>> {
  const descriptor = fs.openSync(file, 'r');
  try {
    for (const { bytes } of linesBackwards(descriptor, Math.max(0, fromBytes, toBytes - MAX_REPLAYED_BYTES), toBytes)) {
      if (bytes.includes(HEADER) || bytes.includes(`"${word}"`)) yield parseJsonObject(bytes.toString()) ?? {};
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function sizeOf(file: string | undefined): number | undefined {
  const stats = file ? statOrNothing(file) : undefined;
  return stats?.isFile() ? stats.size : undefined;
}

/** Undefined if there is no transcript yet. */
export function replay(transcript: string | undefined, fromBytes = 0): Replay | undefined {
  const endBytes = sizeOf(transcript);
  if (!transcript || endBytes === undefined) return undefined;
  const slices: string[] = [];
  // One byte back, because a line counts as whole only with the line end before it.
  for (const record of recordsBackwards(transcript, fromBytes - 1, endBytes, 'compact_boundary')) {
    if (record.subtype === 'compact_boundary') return { slices, wasCompacted: true, endBytes };
    slices.push(...slicesIn(record));
  }
  return { slices, wasCompacted: false, endBytes };
}

/** A prompt that sets off a compaction is not summarised. It moves to the new context, and its slice with it. */
export function unansweredSlices(transcript: string | undefined): string[] {
  const endBytes = sizeOf(transcript);
  if (!transcript || endBytes === undefined) return [];
  for (const record of recordsBackwards(transcript, 0, endBytes, 'assistant')) {
    if (record.type === 'assistant') break;
    if (isObject(record.attachment) && record.attachment.hookEvent === 'UserPromptSubmit') return slicesIn(record);
  }
  return [];
}
