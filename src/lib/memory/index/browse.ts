// Finding pieces by something other than their words.

import { LIST } from '../../disk/sql-lists.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { type Collection, idsOf } from './collections.js';
import { tagTerm } from './indexed-piece.js';
import { COLLECTION_SPAN } from './schema.js';

const idColumn = (rows: readonly { id: number }[]): number[] => rows.map(({ id }) => id);

/** An FTS5 expression for pieces that have any of the tags. */
export function anyTagOf(tags: readonly string[]): string {
  return `(${tags.map((tag) => `"${tagTerm(tag)}"`).join(' OR ')})`;
}

function byAge(db: Sqlite, collections: readonly Collection[], pinned: 0 | 1, limit: number): number[] {
  const stored = collections.filter((collection) => !collection.owner.file && collection.pieces > 0);
  const newest = stored
    .flatMap(({ id }) =>
      db.all<{ id: number; at: number }>(
        'SELECT id, at FROM pieces WHERE collection = ? AND pinned = ? ORDER BY at DESC, id DESC LIMIT ?',
        id,
        pinned,
        limit,
      ),
    )
    .sort((a, b) => b.at - a.at || b.id - a.id);
  const ids = idColumn(newest);
  for (const collection of collections.filter(({ owner }) => owner.file)) {
    if (ids.length >= limit) break;
    const inOrder = 'SELECT id FROM pieces WHERE collection = ? AND pinned = ? ORDER BY at, id LIMIT ?';
    for (const id of idColumn(db.all(inOrder, collection.id, pinned, limit))) ids.push(id);
  }
  return ids.slice(0, limit);
}

/** Stored memories newest first, then pieces of files in their order. */
export function pinnedIds(db: Sqlite, collections: readonly Collection[], limit: number): number[] {
  return byAge(db, collections, 1, limit);
}

export function unpinnedIds(db: Sqlite, collections: readonly Collection[], limit: number): number[] {
  return byAge(db, collections, 0, limit);
}

/** Newest first. */
export function taggedIds(
  db: Sqlite,
  collections: readonly Collection[],
  tags: readonly string[],
  limit: number,
): number[] {
  const rows = db.all<{ id: number }>(
    `SELECT p.id FROM postings CROSS JOIN pieces p ON p.id = postings.rowid
     WHERE postings MATCH ? AND postings.rowid / ${COLLECTION_SPAN} IN ${LIST} ORDER BY p.at DESC, p.id DESC LIMIT ?`,
    anyTagOf(tags),
    idsOf(collections),
    limit,
  );
  return idColumn(rows);
}

export function fingerprintsIn(db: Sqlite, collections: readonly Collection[]): string[] {
  if (collections.length === 0) return [];
  const [row] = db.all<{ found: string | null }>(
    `SELECT group_concat(fingerprint) AS found FROM pieces WHERE collection IN ${LIST}`,
    idsOf(collections),
  );
  return row?.found?.split(',') ?? [];
}
