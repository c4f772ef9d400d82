import { type FollowOptions, followLog, type LogReader } from '../../disk/log-follower.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { type Entry, parseLine } from '../store/entries.js';
import { applyEntries, clearIndex } from './record-writer.js';

const STEP_BYTES = 512 * 1024;
const HURRIED_STEP_BYTES = 128 * 1024;

/** Brings the index up to the end of memories.jsonl. False if the deadline came first. */
export function followMemories(db: Sqlite, logPath: string, options: FollowOptions): boolean {
  const reader: LogReader<Entry> = {
    stepBytes: options.deadline ? HURRIED_STEP_BYTES : STEP_BYTES,
    parseLine,
    startBatch() {
      const entries: Entry[] = [];
      return { add: (entry) => entries.push(entry), saveTo: (db) => applyEntries(db, entries) };
    },
    clear: clearIndex,
  };
  return followLog(db, logPath, reader, options);
}
