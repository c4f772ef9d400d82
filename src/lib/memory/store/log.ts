// Writing to memories.jsonl. Every function here needs the log's lock to be held.
import { ThriftError } from '../../base/errors.js';
import { appendLines, writeAtomically } from '../../disk/files.js';
import { decodeLines, type LineLog, stretchesOf, withLineLog } from '../../disk/line-log.js';
import { type Change, type Entry, parseLine } from './entries.js';
import { advance, changeTo, type Version, versionIn } from './past.js';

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

export function withEntries<Result>(logPath: string, use: (entries: Iterable<Entry>) => Result): Result {
  return withLineLog(logPath, (log) => use(entriesOf(log)));
}

interface Replay {
  /** Each id's last line, and all that it has seen. */
  last: Map<string, { json: string; version: Version }>;
  unknown: string[];
  rejects: string[];
}

function replay(log: LineLog): Replay {
  const state: Replay = { last: new Map(), unknown: [], rejects: [] };
  for (const { bytes } of stretchesOf(log, 0)) {
    for (const { entries, rejects } of decodeLines(bytes).map(parseLine)) {
      if (rejects.length > 0) state.rejects.push(rejects.join(''));
      for (const entry of entries) {
        const line = versionIn(entry);
        if (!line) state.unknown.push(entry.json);
        else {
          const before = state.last.get(line.id);
          const json = entry.op === 'other' && before ? before.json : entry.json;
          state.last.set(line.id, { json, version: advance(before?.version, line.version) });
        }
      }
    }
  }
  return state;
}

/** A deletion stays, without its text, so that no exported or synced copy brings the memory back. */
function compactedLine(id: string, json: string, { value, past }: Version): string {
  if (!value) return JSON.stringify(changeTo(id, { value, past }));
  return Object.keys(past).length === 0 ? json : JSON.stringify({ ...JSON.parse(json), past });
}

/** Rewrites the log with each memory's last version only. */
export function compactLog(logPath: string): CompactReport {
  for (let attempt = 0; attempt < COMPACT_ATTEMPTS; attempt++) {
    const { stamp, sizeBytes, last, unknown, rejects } = withLineLog(logPath, (log) => ({
      ...log,
      ...replay(log),
    }));
    const lines = [...last].map(([id, { json, version }]) => compactedLine(id, json, version));
    const content = Buffer.from([...lines, ...unknown].map((line) => `${line}\n`).join(''));
    // 0.0.7 and editors take no lock.
    if (withLineLog(logPath, (log) => log.stamp) !== stamp) continue;

    const setAsidePath = rejects.length > 0 ? `${logPath}.rejected` : undefined;
    if (setAsidePath) appendLines(setAsidePath, rejects, { durable: true });
    if (sizeBytes > 0) writeAtomically(logPath, content, 'private');
    return {
      memories: [...last.values()].filter(({ version }) => version.value).length,
      bytesBefore: sizeBytes,
      bytesAfter: content.length,
      setAsideLines: rejects.length,
      setAsidePath,
    };
  }
  throw new ThriftError('log_busy', `Another program keeps writing to ${logPath}. Stop it, then compact again.`);
}
