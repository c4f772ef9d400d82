import type { Sqlite } from '../../disk/sqlite.js';
import { termsOf } from '../../text/terms.js';
import { countConcepts } from './candidates.js';
import type { Collection } from './collections.js';
import { matchingIds, readPieces } from './piece-table.js';

const RAREST_TERMS = 4;
const PIECES_PER_LOOKUP = 8;
/** The share of terms that two texts have in common, as Dice's coefficient. */
const MIN_SIMILARITY = 0.6;

function similarity(terms: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return (2 * [...terms].filter((term) => others.has(term)).length) / (terms.size + others.size);
}

/**
 * The ids of stored memories that say nearly the same as `text`, closest first. A rewording keeps most of its
 * rare terms, so the lookups ask for all of the rarest but one.
 */
export function findSimilar(db: Sqlite, collections: readonly Collection[], text: string): string[] {
  const terms = new Set(termsOf(text));
  const concepts = [...terms].map((term) => ({ word: term, terms: [term], weight: 1 }));
  const rarest = countConcepts(db, collections, concepts)
    .filter(({ pieceCount }) => pieceCount > 0)
    .sort((a, b) => a.pieceCount - b.pieceCount)
    .slice(0, RAREST_TERMS)
    .map(({ word }) => `"${word}"`);
  const allButOne = rarest.length < 2 ? [rarest] : rarest.map((_, left) => rarest.toSpliced(left, 1));

  const expressions = rarest.length === 0 ? [] : allButOne.map((wanted) => wanted.join(' AND '));
  const ids = new Set(
    collections.flatMap(({ id }) =>
      expressions.flatMap((expression) => matchingIds(db, id, expression, PIECES_PER_LOOKUP)),
    ),
  );
  return readPieces(db, [...ids])
    .map((piece) => ({ id: piece.memoryId as string, closeness: similarity(terms, new Set(termsOf(piece.text))) }))
    .filter(({ closeness }) => closeness >= MIN_SIMILARITY)
    .sort((a, b) => b.closeness - a.closeness)
    .map(({ id }) => id);
}
