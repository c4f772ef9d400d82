import { sum } from '../../base/values.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { countConcepts, findCandidates } from './candidates.js';
import type { Collection } from './collections.js';
import { type Floor, relevanceTest } from './floor.js';
import type { IndexedPiece } from './indexed-piece.js';
import { isUnpaired, piecesHolding } from './literal.js';
import { analyseTask, type Concept } from './query.js';
import { rankPieces } from './rank.js';
import { isChatter } from './word-lists.js';

export interface Search {
  task: string;
  /** Only pieces with any of these. */
  tags: readonly string[];
  floor: Floor;
  /** How many matching pieces are ranked. */
  depth: number;
}

export interface RankedPiece {
  piece: IndexedPiece;
  score: number;
  /** The task's words that it holds. `a~b` is a word `b` that the task's `a` implies. */
  matched: string[];
  isRelevant: boolean;
}

const describe = ({ word, impliedBy }: Concept): string => (impliedBy ? `${impliedBy.causes[0]}~${word}` : word);

function searchTerms(
  db: Sqlite,
  collections: readonly Collection[],
  { task, tags, floor, depth }: Search,
): RankedPiece[] {
  const pieceCount = sum(collections, (collection) => collection.pieces);
  if (pieceCount === 0) return [];
  const query = analyseTask(
    task,
    [...new Set(collections.flatMap((collection) => collection.languages))],
    floor === 'any',
  );
  if (query.concepts.length === 0) return [];

  const concepts = countConcepts(db, collections, query.concepts);
  const meanWords = Math.max(1, sum(collections, (collection) => collection.words) / pieceCount);
  const ranked = rankPieces(findCandidates(db, concepts, tags, depth), concepts, meanWords);
  const isRelevant = relevanceTest(floor, query, concepts, ranked, pieceCount);
  return ranked.map((scored) => ({
    piece: scored.piece,
    score: scored.score,
    matched: scored.matched.map(describe),
    isRelevant: isRelevant(scored),
  }));
}

/** Best first, including those that fall below the floor. */
export function searchCollections(db: Sqlite, collections: readonly Collection[], search: Search): RankedPiece[] {
  const { task, tags, floor, depth } = search;
  const ranked = searchTerms(db, collections, search);
  const relevant = ranked.filter(({ isRelevant }) => isRelevant);
  const needsLiteral = isUnpaired(task)
    ? floor === 'any' || (floor === 'normal' && !isChatter(task))
    : floor === 'any' && relevant.length === 0;
  if (!needsLiteral) return ranked;

  const found = new Set(relevant.map(({ piece }) => piece.id));
  const literal = piecesHolding(db, collections, task, tags, depth).filter(({ id }) => !found.has(id));
  return [...relevant, ...literal.map((piece) => ({ piece, score: 0, matched: [task], isRelevant: true }))];
}
