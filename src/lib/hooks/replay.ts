// Reads from Claude Code's transcript what a context was given while no journal was kept for it: before a fork,
// or in a sub-agent's task.
import fs from 'node:fs';
import path from 'node:path';
import { isObject, parseJsonObject } from '../base/values.js';
import { statOrNothing } from '../home/files.js';
import { linesBackwards } from '../watch/lines-backwards.js';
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

/** Undefined if there is no transcript yet. */
export function replay(transcript: string | undefined, fromBytes = 0): Replay | undefined {
  const stats = transcript ? statOrNothing(transcript) : undefined;
  if (!transcript || !stats?.isFile()) return undefined;
  const found: Replay = { slices: [], wasCompacted: false, endBytes: stats.size };
  // One byte back, because a line counts as whole only with the line end before it.
  const startBytes = Math.max(0, fromBytes - 1, stats.size - MAX_REPLAYED_BYTES);
  const descriptor = fs.openSync(transcript, 'r');
  try {
    for (const { bytes } of linesBackwards(descriptor, startBytes, stats.size)) {
      if (!bytes.includes(HEADER) && !bytes.includes('"compact_boundary"')) continue;
      const record = parseJsonObject(bytes.toString()) ?? {};
      if (record.subtype === 'compact_boundary') return { ...found, wasCompacted: true };
      found.slices.push(...slicesIn(record));
    }
    return found;
  } finally {
    fs.closeSync(descriptor);
  }
}
