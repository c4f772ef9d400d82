// An expired memory has no pieces, so it weighs on neither the ranking nor the baseline.
import type { Deadline } from '../../base/deadline.js';
import type { Sqlite } from '../../disk/sqlite.js';
import type { MemoryRecord } from '../store/record.js';
import { reindexRecords } from './record-writer.js';

const STEP_RECORDS = 200;

/** The second half finds those that are back, because the clock was ahead. */
const OUT_OF_STEP = `SELECT json FROM records WHERE isExpired = 0 AND expiresAt <= ?1
  UNION ALL SELECT json FROM records WHERE isExpired = 1 AND expiresAt > ?1 LIMIT ${STEP_RECORDS}`;

/** Brings the index up to `now`. With a deadline it takes one step: recall passes over what is left either way. */
export function followClock(db: Sqlite, now: number, deadline?: Deadline): void {
  const due = (): MemoryRecord[] => db.all<{ json: string }>(OUT_OF_STEP, now).map(({ json }) => JSON.parse(json));
  while (due().length > 0) {
    db.transaction('write', () => reindexRecords(db, due(), now));
    if (deadline) return;
  }
}
