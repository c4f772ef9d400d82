// Keeps a database in step with an append-only log, reading only what is new.
import type { Deadline } from '../base/deadline.js';
import { decodeLines, type LineLog, stretchesOf, withLineLog } from './line-log.js';
import { extendPrefix, type Prefix, startsWith } from './log-checksums.js';
import type { ParsedLine } from './parse-line.js';
import { insertRows } from './sql-lists.js';
import type { Sqlite } from './sqlite.js';

/** A part of the schema of every database that follows a log. */
export const FOLLOWER_TABLES = `
  CREATE TABLE cursor (only INTEGER PRIMARY KEY, json TEXT);
  CREATE TABLE bad_lines (line INTEGER PRIMARY KEY);
`;

export type Progress = (doneBytes: number, totalBytes: number) => void;

/** What one kind of log means to its database. */
export interface LogReader<Entry> {
  /** How much one step reads. A step holds the database's write lock. */
  stepBytes: number;
  /** After mere growth, check this many blocks in turn rather than the whole log. An edit may then show late. */
  blocksCheckedInTurn?: number;
  parseLine(line: string): ParsedLine<Entry>;
  /** Gathers one step's entries, each with a line's start at or before it. */
  startBatch(): { add(entry: Entry, offsetBytes: number): void; saveTo(db: Sqlite): void };
  /** Drops all that came from the log. */
  clear(db: Sqlite): void;
}

export interface FollowOptions {
  /** Stop after the step that passes it. The next call carries on. */
  deadline?: Deadline;
  /** The log had this stamp and was only appended to since, so its start need not be checked. */
  appendedTo?: string;
  onProgress?: Progress;
}

/** How much of the log the database holds. */
interface Cursor extends Prefix {
  newlines: number;
  /** The log as it was when the checksums were last known to hold. */
  stamp: string;
  sizeBytes: number;
  nextCheckedBlock: number;
  isAtEnd: boolean;
  /** The log ends in an unfinished line that is unreadable so far. */
  isTorn?: boolean;
  /** Its unfinished line had entries, which are in the database but not in the checksums. */
  isAhead?: boolean;
}

function startCursor(): Cursor {
  return {
    offsetBytes: 0,
    checksums: [],
    newlines: 0,
    stamp: 'missing',
    sizeBytes: 0,
    nextCheckedBlock: 0,
    isAtEnd: true,
  };
}

function readCursor(db: Sqlite): Cursor {
  const row = db.one<{ json: string }>('SELECT json FROM cursor');
  return row ? (JSON.parse(row.json) as Cursor) : startCursor();
}

const inodeOf = (stamp: string): string => stamp.slice(0, stamp.indexOf(':'));

/** The cursor to go on from, or undefined if the log no longer starts with what was read. */
function resume(cursor: Cursor, log: LineLog, inTurn: number | undefined): Cursor | undefined {
  if (cursor.isAhead) return undefined;
  const all = [...cursor.checksums.keys()];
  const hasGrown = inodeOf(log.stamp) === inodeOf(cursor.stamp) && log.sizeBytes > cursor.sizeBytes;
  if (!inTurn || !hasGrown) return startsWith(log, cursor, all) ? cursor : undefined;
  // The last two are always among them, since an edit that changes a length shifts those.
  const blocks = new Set([...all.slice(-2), ...[...all.slice(cursor.nextCheckedBlock), ...all].slice(0, inTurn)]);
  const nextCheckedBlock = (cursor.nextCheckedBlock + inTurn) % Math.max(1, all.length);
  return startsWith(log, cursor, [...blocks]) ? { ...cursor, nextCheckedBlock } : undefined;
}

function checkedCursor<Entry>(db: Sqlite, log: LineLog, reader: LogReader<Entry>, appendedTo?: string): Cursor {
  const stored = readCursor(db);
  const isTrusted = stored.stamp === log.stamp || stored.stamp === appendedTo;
  const cursor = isTrusted ? stored : resume(stored, log, reader.blocksCheckedInTurn);
  if (cursor) return cursor;
  reader.clear(db);
  db.exec('DELETE FROM bad_lines');
  return startCursor();
}

function step<Entry>(db: Sqlite, log: LineLog, reader: LogReader<Entry>, from: Cursor): Cursor {
  const cursor = { ...from, stamp: log.stamp, sizeBytes: log.sizeBytes, isAtEnd: true, isTorn: false, isAhead: false };
  const batch = reader.startBatch();
  for (const { bytes, offsetBytes } of stretchesOf(log, from.offsetBytes)) {
    cursor.isAtEnd = offsetBytes < from.offsetBytes + reader.stepBytes;
    if (!cursor.isAtEnd) break;
    const lines = decodeLines(bytes).map(reader.parseLine);
    for (const { entries } of lines) for (const entry of entries) batch.add(entry, offsetBytes);
    const badLines = lines.flatMap(({ rejects }, at) => (rejects.length > 0 ? [[cursor.newlines + at + 1]] : []));

    // An unfinished line is never passed: whatever is appended next may be glued to it.
    if (lines.length === 1) {
      cursor.isAhead = lines.some(({ entries }) => entries.length > 0);
      cursor.isTorn = badLines.length > 0;
    } else {
      insertRows(db, 'INSERT OR IGNORE INTO bad_lines', badLines);
      cursor.newlines += lines.length - 1;
      extendPrefix(cursor, bytes);
    }
  }
  batch.saveTo(db);
  db.run('INSERT OR REPLACE INTO cursor VALUES (1, ?)', JSON.stringify(cursor));
  return cursor;
}

/** Brings the database up to the end of the log. False if the deadline came first. */
export function followLog<Entry>(
  db: Sqlite,
  file: string,
  reader: LogReader<Entry>,
  options: FollowOptions = {},
): boolean {
  const isCurrent = (log: LineLog): boolean => {
    const { stamp, isAtEnd } = readCursor(db);
    return isAtEnd && stamp === log.stamp;
  };
  if (withLineLog(file, isCurrent)) return true;

  for (let steps = 1; ; steps++) {
    // The log is opened under the database's lock, so the database never goes back to an older view of it.
    const isDone = db.transaction('write', () =>
      withLineLog(file, (log) => {
        if (isCurrent(log)) return true;
        const { isAtEnd, offsetBytes } = step(db, log, reader, checkedCursor(db, log, reader, options.appendedTo));
        if (steps > 1 || !isAtEnd) options.onProgress?.(isAtEnd ? log.sizeBytes : offsetBytes, log.sizeBytes);
        return isAtEnd;
      }),
    );
    if (isDone) return true;
    if (options.deadline?.hasPassed()) return false;
  }
}

/** The numbers of the log's unreadable lines, from 1. */
export function badLinesOf(db: Sqlite): number[] {
  const { isTorn, newlines } = readCursor(db);
  const row = db.one<{ json: string }>(
    'SELECT json_group_array(line) AS json FROM (SELECT line FROM bad_lines ORDER BY line)',
  );
  const lines = JSON.parse(row?.json ?? '[]') as number[];
  return isTorn ? [...lines, newlines + 1] : lines;
}

/** Changes whenever the database takes in more of the log. Undefined without a log. */
export function logPosition(db: Sqlite): string | undefined {
  const { stamp, offsetBytes } = readCursor(db);
  return stamp === 'missing' ? undefined : `${stamp}@${offsetBytes}`;
}
