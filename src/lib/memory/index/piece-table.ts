import { insertRows, LIST, selectFromRows } from '../../disk/sql-lists.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { collectionIdOf, pieceIdAt } from './collections.js';
import type { IndexedPiece, PieceDetails } from './indexed-piece.js';
import { COLLECTION_SPAN } from './schema.js';

/** What holds for nearly every stored memory is not written out, which shrinks the index and quickens reading it. */
const DEFAULTS = { from: 1, to: 1, gap: '', section: 0, pinned: false, frameTokens: 0, before: 0, after: 0 };

function withoutDefaults(this: object, key: string, value: unknown): unknown {
  return 'section' in this && DEFAULTS[key as keyof typeof DEFAULTS] === value ? undefined : value;
}

const BATCH_PIECES = 2000;

type Counted = Pick<IndexedPiece, 'id' | 'tokens' | 'words' | 'terms'>;

/** Keeps the totals that ranking and the baseline read, so that neither has to scan a collection. */
function adjustCounts(db: Sqlite, pieces: readonly Counted[], sign: 1 | -1): void {
  const collections = new Map<number, { pieces: number; tokens: number; words: number; terms: Map<string, number> }>();
  for (const piece of pieces) {
    const totals = collections.get(collectionIdOf(piece.id)) ?? {
      pieces: 0,
      tokens: 0,
      words: 0,
      terms: new Map<string, number>(),
    };
    collections.set(collectionIdOf(piece.id), totals);
    totals.pieces += sign;
    totals.tokens += sign * piece.tokens;
    totals.words += sign * piece.words;
    for (const term of new Set(piece.terms.match(/[^ |]+/g)))
      totals.terms.set(term, (totals.terms.get(term) ?? 0) + sign);
  }
  for (const [collection, { pieces, tokens, words, terms }] of collections) {
    db.run(
      'UPDATE collections SET pieces = pieces + ?, tokens = tokens + ?, words = words + ? WHERE id = ?',
      pieces,
      tokens,
      words,
      collection,
    );
    db.run(
      `INSERT INTO term_counts ${selectFromRows(3)} WHERE true ON CONFLICT DO UPDATE SET pieces = pieces + excluded.pieces`,
      JSON.stringify([...terms].map(([term, count]) => [term, collection, count])),
    );
  }
}

function addBatch(db: Sqlite, pieces: readonly IndexedPiece[]): void {
  const rows = pieces.map(({ id, at, tokens, words, fingerprint, terms, ...details }) => {
    return [
      id,
      collectionIdOf(id),
      Number(details.pinned === true),
      at,
      tokens,
      words,
      fingerprint,
      terms,
      JSON.stringify(details, withoutDefaults),
    ];
  });
  const postings = pieces.map(({ id, terms }) => [id, terms]);
  insertRows(db, 'INSERT INTO pieces', rows);
  insertRows(db, 'INSERT INTO postings (rowid, terms)', postings);
  adjustCounts(db, pieces, 1);
}

export function addPieces(db: Sqlite, unordered: readonly IndexedPiece[]): void {
  // FTS5 writes a new segment whenever an id is lower than the one before.
  const pieces = unordered.toSorted((a, b) => a.id - b.id);
  for (let start = 0; start < pieces.length; start += BATCH_PIECES)
    addBatch(db, pieces.slice(start, start + BATCH_PIECES));
}

/** Removes the pieces in the given ranges of ids, ends included. */
export function removePieces(db: Sqlite, ranges: readonly (readonly [number, number])[]): void {
  if (ranges.length === 0) return;
  const pieces = db.all<Counted>(
    'SELECT p.id, tokens, words, terms FROM json_each(?) r JOIN pieces p ON p.id BETWEEN r.value ->> 0 AND r.value ->> 1 ORDER BY p.id',
    JSON.stringify(ranges),
  );
  const postings = pieces.map(({ id, terms }) => ['delete', id, terms]);
  insertRows(db, 'INSERT INTO postings (postings, rowid, terms)', postings);
  db.run(`DELETE FROM pieces WHERE id IN ${LIST}`, JSON.stringify(pieces.map(({ id }) => id)));
  adjustCounts(db, pieces, -1);
}

type PackedRow = [
  id: number,
  at: number,
  tokens: number,
  words: number,
  fingerprint: string,
  terms: string,
  PieceDetails,
];

/** Field by field, because spreading gives objects of many shapes, which slows all of ranking. */
function unpack([id, at, tokens, words, fingerprint, terms, details]: PackedRow): IndexedPiece {
  const { text, heading, lead, tail, memoryId, copyOf, createdAt, confirmedAt, expiresAt, isFirstInSection, isFiller } =
    details;
  const { from = DEFAULTS.from, to = DEFAULTS.to, gap = DEFAULTS.gap, section = DEFAULTS.section, steps } = details;
  const {
    pinned = DEFAULTS.pinned,
    frameTokens = DEFAULTS.frameTokens,
    before = DEFAULTS.before,
    after = DEFAULTS.after,
  } = details;
  // biome-ignore format: a line for each field would hide that this is one flat copy
  return {
    id, at, tokens, words, fingerprint, terms, text, from, to, gap, heading, lead, tail, section, isFirstInSection,
    pinned, isFiller, memoryId, copyOf, createdAt, confirmedAt, expiresAt, frameTokens, before, after, steps,
  };
}

/** The pieces that exist among `ids`, in that order. They come as one JSON value, which is several times faster. */
export function readPieces(db: Sqlite, ids: readonly number[]): IndexedPiece[] {
  if (ids.length === 0) return [];
  const result = db.one<{ rows: string | null }>(
    `SELECT group_concat(format('[%d,%s,%d,%d,"%s","%s",%s]', p.id, at, tokens, words, fingerprint, terms, p.json)) AS rows
     FROM json_each(?) wanted CROSS JOIN pieces p ON p.id = wanted.value`,
    JSON.stringify(ids),
  );
  return (JSON.parse(`[${result?.rows ?? ''}]`) as PackedRow[]).map(unpack);
}

/** The newest pieces of one collection that match an FTS5 expression. */
export function matchingIds(db: Sqlite, collectionId: number, expression: string, limit: number): number[] {
  // libsql binds every number as a float, which FTS5 cannot use as a bound.
  const row = db.one<{ positions: string }>(
    `SELECT json_group_array(rowid % ${COLLECTION_SPAN}) AS positions FROM (
       SELECT rowid FROM postings WHERE postings MATCH ?1
         AND rowid BETWEEN CAST(?2 AS INTEGER) AND CAST(?2 AS INTEGER) + ${COLLECTION_SPAN - 1} ORDER BY rowid DESC LIMIT ?3)`,
    expression,
    pieceIdAt(collectionId, 0),
    limit,
  );
  return (JSON.parse(row?.positions ?? '[]') as number[]).map((position) => pieceIdAt(collectionId, position));
}
