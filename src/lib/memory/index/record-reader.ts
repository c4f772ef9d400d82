import { LIST } from '../../disk/sql-lists.js';
import type { Sqlite, SqlValue } from '../../disk/sqlite.js';
import { canonicalText, fingerprintOf } from '../../text/fingerprint.js';
import type { MemoryRecord } from '../store/record.js';
import { type Collection, idsOf } from './collections.js';

/** `clauses` is the SQL after `FROM records`. */
export function selectRecords(db: Sqlite, clauses: string, ...values: SqlValue[]): MemoryRecord[] {
  return db
    .all<{ json: string }>(`SELECT json FROM records ${clauses}`, ...values)
    .map(({ json }) => JSON.parse(json) as MemoryRecord);
}

export function recordsWithIds(db: Sqlite, ids: readonly string[]): MemoryRecord[] {
  return selectRecords(db, `WHERE id IN ${LIST}`, JSON.stringify(ids));
}

export function recordsWithPrefix(db: Sqlite, prefix: string, limit: number): MemoryRecord[] {
  return selectRecords(db, 'WHERE id >= ? AND id < ? ORDER BY id LIMIT ?', prefix, `${prefix}\u{10ffff}`, limit);
}

export function recordWithText(db: Sqlite, collections: readonly Collection[], text: string): MemoryRecord | undefined {
  const clauses = `INDEXED BY records_by_text WHERE fingerprint = ? AND collection IN ${LIST}`;
  const matches = selectRecords(db, clauses, fingerprintOf(text), idsOf(collections));
  return matches.find((record) => canonicalText(record.text) === canonicalText(text));
}

/** Of these ids, those for which the store speaks: forgotten, disabled, or in one of the collections. */
export function supersededCopies(db: Sqlite, collections: readonly Collection[], ids: readonly string[]): Set<string> {
  if (ids.length === 0) return new Set();
  const wanted = JSON.stringify(ids);
  const rows = db.all<{ id: string }>(
    `SELECT id FROM deletions WHERE id IN ${LIST}
     UNION SELECT id FROM records WHERE id IN ${LIST} AND (disabled OR +collection IN ${LIST})`,
    wanted,
    wanted,
    idsOf(collections),
  );
  return new Set(rows.map(({ id }) => id));
}
