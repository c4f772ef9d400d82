// Finds text as it was typed, for what the index has no term for: one Chinese character, a stop word, half a name.

import { LIST } from '../../disk/sql-lists.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { isUnspaced } from '../../text/unspaced.js';
import { type Collection, idsOf } from './collections.js';
import { type IndexedPiece, tagTerm } from './indexed-piece.js';
import { readPieces } from './piece-table.js';

const MAX_CHARACTERS = 64;
/** Shorter words must match whole: `it` is not the start of `items`. */
const MIN_PREFIX_CHARACTERS = 4;
const WORD_EDGE = '[^a-z0-9]';

function globFor(text: string): string {
  // SQLite's lower() changes ASCII only.
  const lower = text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const start = /^[a-z\d]/.test(lower) ? WORD_EDGE : '';
  const end = /[a-z\d]$/.test(lower) && lower.length < MIN_PREFIX_CHARACTERS ? WORD_EDGE : '';
  return `*${start}${lower.replace(/[*?[]/g, '[$&]')}${end}*`;
}

/** A word of a script without spaces that gives no pair of characters: a single one, or all hiragana. */
export function isUnpaired(task: string): boolean {
  return (task.length === 1 && isUnspaced(task)) || /^[\u3040-\u309f]{3,}$/.test(task);
}

/** Newest first. It reads every piece in scope, so it is a last resort. */
export function piecesHolding(
  db: Sqlite,
  collections: readonly Collection[],
  text: string,
  tags: readonly string[],
  limit: number,
): IndexedPiece[] {
  if (text.length > MAX_CHARACTERS || /[\0\n]/.test(text)) return [];
  const rows = db.all<{ id: number }>(
    `SELECT id FROM pieces p WHERE collection IN ${LIST} AND ' ' || lower(p.json ->> 'text') || ' ' GLOB ?
       AND (? = 0 OR EXISTS (SELECT 1 FROM json_each(?) tag WHERE instr(p.terms, tag.value)))
     ORDER BY at DESC, id LIMIT ?`,
    idsOf(collections),
    globFor(text),
    tags.length,
    JSON.stringify(tags.map(tagTerm)),
    limit,
  );
  const ids = rows.map(({ id }) => id);
  return readPieces(db, ids).filter(({ isFiller }) => !isFiller);
}
