import { type LineLog, readWholeLines, withLineLog } from '../../../disk/line-log.js';
import type { Sqlite } from '../../../disk/sqlite.js';
import { parseRows } from '../read-rows.js';
import { Batch } from './batch.js';
import { advance, type Cursor, resume, startCursor } from './cursor.js';
import { resetTables } from './tables.js';

const NEWLINE = 0x0a;
const READ_BYTES = 64 * 1024;
/** One step holds the summary's write lock, and bounds the memory that a batch takes. */
const STEP_BYTES = 48 * 1024 * 1024;

export type Progress = (doneBytes: number, totalBytes: number) => void;

function readCursor(db: Sqlite): Cursor {
  const [row] = db.all<{ json: string }>('SELECT json FROM cursor');
  return row ? (JSON.parse(row.json) as Cursor) : startCursor();
}

export function unreadableLines(db: Sqlite): number {
  const cursor = readCursor(db);
  return cursor.unreadableLines + (cursor.isTorn ? 1 : 0);
}

function step(db: Sqlite, log: LineLog): Cursor {
  const resumed = resume(readCursor(db), log);
  if (!resumed) resetTables(db);
  const cursor = { ...(resumed ?? startCursor()), stamp: log.stamp, sizeBytes: log.sizeBytes, isAtEnd: false };
  const batch = new Batch();
  for (const end = cursor.offsetBytes + STEP_BYTES; cursor.offsetBytes < end && !cursor.isAtEnd; ) {
    const bytes = readWholeLines(log, cursor.offsetBytes, READ_BYTES);
    const { rows, unreadable } = parseRows(bytes);
    const isLastLine = bytes.at(-1) !== NEWLINE;
    cursor.isAtEnd = isLastLine || cursor.offsetBytes + bytes.length === log.sizeBytes;
    // Its writer may not have finished, so it is read again next time.
    cursor.isTorn = isLastLine && unreadable > 0;
    if (cursor.isTorn) break;
    for (const row of rows) batch.add(row, cursor.offsetBytes);
    cursor.unreadableLines += unreadable;
    advance(cursor, bytes);
  }
  batch.saveTo(db);
  db.run('INSERT OR REPLACE INTO cursor VALUES (1, ?)', JSON.stringify(cursor));
  return cursor;
}

/** Brings the summary up to the end of the meter. */
export function followMeter(db: Sqlite, meterPath: string, onProgress?: Progress): void {
  const { stamp, isAtEnd } = readCursor(db);
  if (isAtEnd && withLineLog(meterPath, (log) => log.stamp === stamp)) return;
  for (let steps = 1; ; steps++) {
    // The meter is opened under the lock, so the summary never goes back to an older view of it.
    const cursor = db.transaction('write', () => withLineLog(meterPath, (log) => step(db, log)));
    if (steps > 1 || !cursor.isAtEnd) {
      onProgress?.(cursor.isAtEnd ? cursor.sizeBytes : cursor.offsetBytes, cursor.sizeBytes);
    }
    if (cursor.isAtEnd) return;
  }
}

/** Sums into `db` only the rows from the time `since` on, none of which lies before `startBytes`. */
export function sumSince(db: Sqlite, meterPath: string, startBytes: number, since: number): void {
  const batch = new Batch();
  withLineLog(meterPath, (log) => {
    for (let offset = startBytes; ; ) {
      const bytes = readWholeLines(log, offset, READ_BYTES);
      if (bytes.length === 0) return;
      for (const row of parseRows(bytes).rows) if (row.at >= since) batch.add(row, offset);
      offset += bytes.length;
    }
  });
  batch.saveTo(db);
}
