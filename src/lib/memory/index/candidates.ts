// Picks a bounded set of pieces worth ranking, so that a search costs the same in a store of any size.
import { sum } from '../../base/values.js';
import { LIST } from '../../disk/sql-lists.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { anyTagOf } from './browse.js';
import { type Collection, idsOf } from './collections.js';
import type { IndexedPiece } from './indexed-piece.js';
import { matchingIds, readPieces } from './piece-table.js';
import type { Concept } from './query.js';

/** For a term in more pieces than this, only the newest are looked at, and those it shares with other terms. */
const POSTINGS_PER_TERM = 400;
/** Once the rarer terms have given this many pieces for each one wanted, commoner terms only count in ranking. */
const POSTINGS_PER_CANDIDATE = 6;
const COMMON_TERMS_CROSSED = 3;
/** How far the rest of a section is read on either side of a match. */
const SECTION_REACH = 12;
const NEIGHBOUR_REACH = 2;
const MATCHES_WITH_NEIGHBOURS = 30;

/** Flattens BM25's inverse document frequency, which in one short file is mostly chance. */
const RARITY_POWER = 0.75;

export interface CountedConcept extends Concept {
  /** How many pieces in scope hold it. */
  pieceCount: number;
  rarity: number;
  collectionIds: number[];
}

export function countConcepts(
  db: Sqlite,
  collections: readonly Collection[],
  concepts: readonly Concept[],
): CountedConcept[] {
  const rows = db.all<{ term: string; total: number; collectionIds: string }>(
    `SELECT term, sum(pieces) AS total, json_group_array(collection) AS collectionIds FROM term_counts
     WHERE term IN ${LIST} AND collection IN ${LIST} AND pieces > 0 GROUP BY term`,
    JSON.stringify(concepts.flatMap(({ terms }) => terms)),
    idsOf(collections),
  );
  const counts = new Map(rows.map((row) => [row.term, row]));
  const allPieces = sum(collections, (collection) => collection.pieces);
  return concepts.map((concept) => {
    const found = concept.terms.flatMap((term) => counts.get(term) ?? []);
    const pieceCount = Math.max(0, ...found.map(({ total }) => total));
    const collectionIds = [...new Set(found.flatMap((row) => JSON.parse(row.collectionIds) as number[]))];
    return {
      ...concept,
      pieceCount,
      collectionIds,
      rarity: Math.log(1 + (allPieces - pieceCount + 0.5) / (pieceCount + 0.5)) ** RARITY_POWER,
    };
  });
}

const expressionOf = ({ terms }: Concept): string => `(${terms.map((term) => `"${term}"`).join(' OR ')})`;

/** A search of the postings for pieces that hold all of the concepts. */
interface Lookup {
  concepts: readonly [CountedConcept, ...CountedConcept[]];
  limit: number;
}

const promiseOf = ({ weight, rarity }: CountedConcept): number => weight * rarity;

function planLookups(concepts: readonly CountedConcept[], wanted: number, isFiltered: boolean): Lookup[] {
  const present = concepts.filter(({ pieceCount }) => pieceCount > 0).sort((a, b) => promiseOf(b) - promiseOf(a));
  const limit = Math.max(POSTINGS_PER_TERM, wanted);
  const lookups: Lookup[] = [];
  let postings = 0;
  for (const concept of present) {
    if (postings >= wanted * POSTINGS_PER_CANDIDATE && !isFiltered) break;
    lookups.push({ concepts: [concept], limit });
    postings += Math.min(concept.pieceCount, limit);
  }
  // An old piece that holds several common terms is among the newest of none of them.
  const [first, second, third] = present.filter(({ impliedBy }) => !impliedBy).slice(0, COMMON_TERMS_CROSSED);
  if (first && second && (third ?? second).pieceCount > limit) {
    lookups.push({ concepts: [first, second], limit: wanted });
    if (third)
      lookups.push({ concepts: [first, third], limit: wanted }, { concepts: [first, second, third], limit: wanted });
  }
  return lookups;
}

/** The ids found, each with a rough score from the concepts it is known to hold. */
function runLookups(db: Sqlite, lookups: readonly Lookup[], tags: readonly string[]): Map<number, number> {
  const promises = new Map<number, number>();
  for (const { concepts, limit } of lookups) {
    const expression = [...concepts.map(expressionOf), ...(tags.length > 0 ? [anyTagOf(tags)] : [])].join(' AND ');
    const promise = sum(concepts, promiseOf);
    for (const collectionId of concepts[0].collectionIds) {
      for (const id of matchingIds(db, collectionId, expression, limit)) {
        // A crossing may repeat what the single lookups found, so it sets a minimum rather than adding.
        const known = promises.get(id) ?? 0;
        promises.set(id, concepts.length === 1 ? known + promise : Math.max(known, promise));
      }
    }
  }
  return promises;
}

/** The rest of a section counts whatever it says. A stored memory's neighbour counts only if it matches too. */
function surroundingsOf(matches: readonly IndexedPiece[], promises: ReadonlyMap<number, number>): number[] {
  const ids = new Set<number>();
  for (const { id, before, after, memoryId } of matches.slice(0, MATCHES_WITH_NEIGHBOURS)) {
    for (let offset = -Math.min(before, SECTION_REACH); offset <= Math.min(after, SECTION_REACH); offset++)
      ids.add(id + offset);
    for (let offset = -NEIGHBOUR_REACH; memoryId && offset <= NEIGHBOUR_REACH; offset++) {
      if (promises.has(id + offset)) ids.add(id + offset);
    }
  }
  for (const { id } of matches) ids.delete(id);
  return [...ids];
}

/** The `wanted` pieces that hold the rarest concepts, and the pieces around the best of them. */
export function findCandidates(
  db: Sqlite,
  concepts: readonly CountedConcept[],
  tags: readonly string[],
  wanted: number,
): IndexedPiece[] {
  const promises = runLookups(db, planLookups(concepts, wanted, tags.length > 0), tags);
  const best = [...promises].sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, wanted);
  const matches = readPieces(
    db,
    best.map(([id]) => id),
  );
  return [...matches, ...readPieces(db, surroundingsOf(matches, promises))];
}
