import type { Deadline } from '../../base/deadline.js';
import {
  checksumUpTo,
  decodeLines,
  EMPTY_CHECKSUM,
  extendChecksum,
  type LineLog,
  readWholeLines,
  withLineLog,
} from '../../disk/line-log.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { parseLine } from '../store/entries.js';
import { applyEntries, clearIndex } from './record-writer.js';
import { insertRows, readState, writeState } from './tables.js';

/** One step holds the index's write lock, so it must be short. */
const STEP_BYTES = 512 * 1024;
const HURRIED_STEP_BYTES = 128 * 1024;

/** How much of the log the index holds. */
interface Cursor {
  offsetBytes: number;
  newlines: number;
  /** Of the bytes before the offset. It tells an appended log from an edited one. */
  checksum: number;
  /** The log's stamp when that was last known to hold. */
  stamp: string;
  isAtEnd: boolean;
  /** The log ends in an unfinished line, which is read again once it changes. */
  isTorn: boolean;
  /** That line held entries, which are in the index but not in the checksum. */
  isAhead?: boolean;
}

const START: Cursor = {
  offsetBytes: 0,
  newlines: 0,
  checksum: EMPTY_CHECKSUM,
  stamp: 'missing',
  isAtEnd: true,
  isTorn: false,
};

export interface FollowOptions {
  /** Stop after the step that passes it. The next call carries on. */
  deadline?: Deadline;
  /** The log had this stamp and was only appended to since, so its start need not be checked. */
  appendedTo?: string;
  onProgress?: (doneBytes: number, totalBytes: number) => void;
}

const readCursor = (db: Sqlite): Cursor => readState<Cursor>(db, 'cursor') ?? START;

function checkedCursor(db: Sqlite, log: LineLog, appendedTo: string | undefined): Cursor {
  const cursor = readCursor(db);
  if (cursor.stamp === log.stamp || cursor.stamp === appendedTo) return cursor;
  const canCheck = !cursor.isAhead && cursor.offsetBytes <= log.sizeBytes;
  if (canCheck && checksumUpTo(log, cursor.offsetBytes) === cursor.checksum) return cursor;
  clearIndex(db);
  return START;
}

function step(db: Sqlite, log: LineLog, options: FollowOptions): Cursor {
  const cursor = { ...checkedCursor(db, log, options.appendedTo), stamp: log.stamp };
  const bytes = readWholeLines(
    log,
    cursor.offsetBytes,
    options.deadline === undefined ? STEP_BYTES : HURRIED_STEP_BYTES,
  );
  const lines = decodeLines(bytes).map(parseLine);
  const isUnfinished = lines.length === 1;
  const badLines = lines.flatMap(({ rejects }, at) => (rejects.length > 0 ? [[cursor.newlines + at + 1]] : []));
  const entries = lines.flatMap((line) => line.entries);
  applyEntries(db, entries);

  // An unfinished line is never passed: whatever is appended next may be glued to it.
  if (!isUnfinished) {
    insertRows(db, 'INSERT OR IGNORE INTO bad_lines', badLines);
    cursor.offsetBytes += bytes.length;
    cursor.newlines += lines.length - 1;
    cursor.checksum = extendChecksum(cursor.checksum, bytes);
  }
  cursor.isAhead = isUnfinished && entries.length > 0;
  cursor.isTorn = isUnfinished && badLines.length > 0;
  cursor.isAtEnd = isUnfinished || cursor.offsetBytes === log.sizeBytes;
  writeState(db, 'cursor', cursor);
  return cursor;
}

/** Brings the index up to the end of the log. False if the deadline came first. */
export function followLog(db: Sqlite, logPath: string, options: FollowOptions = {}): boolean {
  const isCurrent = (log: LineLog): boolean => {
    const { stamp, isAtEnd } = readCursor(db);
    return isAtEnd && stamp === log.stamp;
  };
  if (withLineLog(logPath, isCurrent)) return true;

  for (let steps = 1; ; steps++) {
    // The log is opened under the index's lock, so the index never goes back to an older view of it.
    const isAtEnd = db.transaction('write', () =>
      withLineLog(logPath, (log) => {
        if (isCurrent(log)) return true;
        const cursor = step(db, log, options);
        if (steps > 1 || !cursor.isAtEnd)
          options.onProgress?.(cursor.isAtEnd ? log.sizeBytes : cursor.offsetBytes, log.sizeBytes);
        return cursor.isAtEnd;
      }),
    );
    if (isAtEnd) return true;
    if (options.deadline?.hasPassed()) return false;
  }
}

/** The numbers of the log's unreadable lines, from 1. */
export function badLinesOf(db: Sqlite): number[] {
  const { isTorn, newlines } = readCursor(db);
  const lines = db.all<{ line: number }>('SELECT line FROM bad_lines ORDER BY line').map(({ line }) => line);
  return isTorn ? [...lines, newlines + 1] : lines;
}
