// Writing to memories.jsonl. Every function here needs the log's lock to be held.
import { ThriftError } from '../../base/errors.js';
import { appendLines, writeAtomically } from '../../disk/files.js';
import { decodeLines, type LineLog, stretchesOf, withLineLog } from '../../disk/line-log.js';
import { type Change, type Entry, parseLine } from './entries.js';
import { reversalOf } from './removals.js';

const COMPACT_ATTEMPTS = 5;

export interface CompactReport {
  memories: number;
  bytesBefore: number;
  bytesAfter: number;
  /** Unreadable lines, moved to `setAsidePath`. */
  setAsideLines: number;
  setAsidePath?: string;
}

/** Returns once the changes are on disk, with the stamp that the log had just before. */
export function appendChanges(logPath: string, changes: readonly Change[]): string {
  const stampBefore = withLineLog(logPath, (log) => {
    if (log.isTranscoded) writeAtomically(logPath, log.read(0, log.sizeBytes), 'private');
    return log.stamp;
  });
  const lines = changes.map((change) => JSON.stringify(change));
  appendLines(logPath, lines, { durable: true });
  return stampBefore;
}

function* entriesOf(log: LineLog): Generator<Entry> {
  for (const { bytes } of stretchesOf(log, 0)) for (const line of decodeLines(bytes)) yield* parseLine(line).entries;
}

export const reversalIn = (logPath: string): Change[] => withLineLog(logPath, (log) => reversalOf(entriesOf(log)));

interface Replay {
  live: Map<string, string>;
  /** Deletions stay, as bare ids, so that an exported copy of a forgotten memory stays hidden. */
  deleted: Set<string>;
  unknown: string[];
  rejects: string[];
}

function replay(log: LineLog): Replay {
  const state: Replay = { live: new Map(), deleted: new Set(), unknown: [], rejects: [] };
  for (const { bytes } of stretchesOf(log, 0)) {
    for (const { entries, rejects } of decodeLines(bytes).map(parseLine)) {
      if (rejects.length > 0) state.rejects.push(rejects.join(''));
      for (const entry of entries) {
        if (entry.op === 'other') {
          if (entry.unhides) state.deleted.delete(entry.unhides);
          else state.unknown.push(entry.json);
        } else if (entry.op === 'put') {
          state.live.set(entry.id, entry.json);
          state.deleted.delete(entry.id);
        } else {
          state.live.delete(entry.id);
          state.deleted.add(entry.id);
        }
      }
    }
  }
  return state;
}

/** Rewrites the log with each memory's last version only. */
export function compactLog(logPath: string): CompactReport {
  for (let attempt = 0; attempt < COMPACT_ATTEMPTS; attempt++) {
    const { stamp, sizeBytes, live, deleted, unknown, rejects } = withLineLog(logPath, (log) => ({
      ...log,
      ...replay(log),
    }));
    const deletions = [...deleted].map((id) => JSON.stringify({ op: 'del', id }));
    const content = Buffer.from([...live.values(), ...deletions, ...unknown].map((line) => `${line}\n`).join(''));
    // 0.0.7 and editors take no lock.
    if (withLineLog(logPath, (log) => log.stamp) !== stamp) continue;

    const setAsidePath = rejects.length > 0 ? `${logPath}.rejected` : undefined;
    if (setAsidePath) appendLines(setAsidePath, rejects, { durable: true });
    if (sizeBytes > 0) writeAtomically(logPath, content, 'private');
    return {
      memories: live.size,
      bytesBefore: sizeBytes,
      bytesAfter: content.length,
      setAsideLines: rejects.length,
      setAsidePath,
    };
  }
  throw new ThriftError('log_busy', `Another program keeps writing to ${logPath}. Stop it, then compact again.`);
}
