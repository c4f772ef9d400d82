// Picks a bounded set of pieces worth ranking, so that a search costs the same in a store of any size.
import { sum } from '../base/values.js';
import type { Sqlite } from '../home/sqlite.js';
import { anyTagOf } from './browse.js';
import type { IndexedPiece } from './indexed-piece.js';
import { readPieces } from './piece-table.js';
import type { Concept } from './query.js';
import { SHELF_SPAN } from './schema.js';
import { idsOf, type Shelf } from './shelves.js';
import { LIST } from './tables.js';

/** For a term in more pieces than this, only the newest are looked at, and those it shares with other terms. */
const POSTINGS_PER_TERM = 1500;
const POSTINGS_IN_ALL = 8000;
const COMMON_TERMS_CROSSED = 4;
/** How far the rest of a section is read on either side of a match. */
const SECTION_REACH = 12;
const NEIGHBOUR_REACH = 2;
const MATCHES_WITH_NEIGHBOURS = 40;

/** Flattens BM25's inverse document frequency, which in one short file is mostly chance. */
const RARITY_POWER = 0.75;

export interface CountedConcept extends Concept {
  /** How many pieces in scope hold it. */
  pieceCount: number;
  rarity: number;
  shelfIds: number[];
}

export function countConcepts(db: Sqlite, shelves: readonly Shelf[], concepts: readonly Concept[]): CountedConcept[] {
  const rows = db.all<{ term: string; total: number; shelfIds: string }>(
    `SELECT term, sum(pieces) AS total, json_group_array(shelf) AS shelfIds FROM term_counts
     WHERE term IN ${LIST} AND shelf IN ${LIST} AND pieces > 0 GROUP BY term`,
    JSON.stringify(concepts.flatMap(({ terms }) => terms)),
    idsOf(shelves),
  );
  const counts = new Map(rows.map((row) => [row.term, row]));
  const allPieces = sum(shelves, (shelf) => shelf.pieces);
  return concepts.map((concept) => {
    const found = concept.terms.flatMap((term) => counts.get(term) ?? []);
    const pieceCount = Math.max(0, ...found.map(({ total }) => total));
    const shelfIds = [...new Set(found.flatMap((row) => JSON.parse(row.shelfIds) as number[]))];
    return {
      ...concept,
      pieceCount,
      shelfIds,
      rarity: Math.log(1 + (allPieces - pieceCount + 0.5) / (pieceCount + 0.5)) ** RARITY_POWER,
    };
  });
}

const expressionOf = ({ terms }: Concept): string => `(${terms.map((term) => `"${term}"`).join(' OR ')})`;

/** A search of the postings, and the concepts that whatever it finds must hold. */
type Lookup = readonly [CountedConcept, ...CountedConcept[]];

function planLookups(concepts: readonly CountedConcept[]): Lookup[] {
  const present = concepts
    .filter(({ pieceCount }) => pieceCount > 0)
    .sort((a, b) => b.weight * b.rarity - a.weight * a.rarity);
  const lookups: Lookup[] = [];
  let postings = 0;
  for (const concept of present) {
    if (postings >= POSTINGS_IN_ALL) break;
    lookups.push([concept]);
    postings += Math.min(concept.pieceCount, POSTINGS_PER_TERM);
  }
  // An old piece that holds several common terms is among the newest of none of them.
  const [first, ...others] = present.slice(0, COMMON_TERMS_CROSSED);
  if (first && first.pieceCount > POSTINGS_PER_TERM) {
    for (const other of others) lookups.push([first, other]);
    if (others.length > 1) lookups.push([first, ...others]);
  }
  return lookups;
}

function runLookups(db: Sqlite, lookups: readonly Lookup[], tags: readonly string[]): Map<number, Set<CountedConcept>> {
  const filter = tags.length > 0 ? [anyTagOf(tags)] : [];
  const searches = lookups.flatMap((lookup, at) => {
    const expression = [...lookup.map(expressionOf), ...filter].join(' AND ');
    return lookup[0].shelfIds.map((shelfId) => [at, expression, shelfId * SHELF_SPAN]);
  });
  const [result] = db.all<{ found: string | null }>(
    `SELECT group_concat('[' || (s.value ->> 0) || ',' || (
       SELECT json_group_array(rowid) FROM (
         SELECT rowid FROM postings WHERE postings MATCH s.value ->> 1
           AND rowid BETWEEN s.value ->> 2 AND (s.value ->> 2) + ${SHELF_SPAN - 1}
         ORDER BY rowid DESC LIMIT ${POSTINGS_PER_TERM})) || ']') AS found
     FROM json_each(?) s`,
    JSON.stringify(searches),
  );
  const held = new Map<number, Set<CountedConcept>>();
  for (const [at, ids] of JSON.parse(`[${result?.found ?? ''}]`) as [number, number[]][]) {
    for (const id of ids) {
      const concepts = held.get(id) ?? new Set();
      for (const concept of lookups[at] as Lookup) concepts.add(concept);
      held.set(id, concepts);
    }
  }
  return held;
}

function surroundingsOf(matches: readonly IndexedPiece[]): number[] {
  const ids = new Set<number>();
  for (const piece of matches.slice(0, MATCHES_WITH_NEIGHBOURS)) {
    const first = piece.id - Math.max(NEIGHBOUR_REACH, Math.min(piece.before, SECTION_REACH));
    const last = piece.id + Math.max(NEIGHBOUR_REACH, Math.min(piece.after, SECTION_REACH));
    for (let id = first; id <= last; id++) ids.add(id);
  }
  for (const { id } of matches) ids.delete(id);
  return [...ids];
}

/** The `limit` pieces that hold the rarest concepts, and the pieces around the best of them. */
export function findCandidates(
  db: Sqlite,
  concepts: readonly CountedConcept[],
  tags: readonly string[],
  limit: number,
): IndexedPiece[] {
  const promising = [...runLookups(db, planLookups(concepts), tags)]
    .map(([id, held]) => ({ id, promise: sum(held, ({ weight, rarity }) => weight * rarity) }))
    .sort((a, b) => b.promise - a.promise || b.id - a.id);
  const matches = readPieces(
    db,
    promising.slice(0, limit).map(({ id }) => id),
  );
  return tags.length > 0 ? matches : [...matches, ...readPieces(db, surroundingsOf(matches))];
}
