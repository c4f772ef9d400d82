import { sum } from '../../base/values.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { countConcepts, findCandidates } from './candidates.js';
import { type Floor, relevanceTest } from './floor.js';
import type { IndexedPiece } from './indexed-piece.js';
import { isUnpaired, piecesHolding } from './literal.js';
import { analyseTask, type Concept } from './query.js';
import { rankPieces } from './rank.js';
import type { Shelf } from './shelves.js';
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

function searchTerms(db: Sqlite, shelves: readonly Shelf[], { task, tags, floor, depth }: Search): RankedPiece[] {
  const pieceCount = sum(shelves, (shelf) => shelf.pieces);
  if (pieceCount === 0) return [];
  const query = analyseTask(task, [...new Set(shelves.flatMap((shelf) => shelf.languages))], floor === 'any');
  if (query.concepts.length === 0) return [];

  const concepts = countConcepts(db, shelves, query.concepts);
  const meanWords = Math.max(1, sum(shelves, (shelf) => shelf.words) / pieceCount);
  const ranked = rankPieces(findCandidates(db, concepts, tags, depth), concepts, meanWords);
  const isRelevant = relevanceTest(floor, query, concepts, ranked);
  return ranked.map((scored) => ({
    piece: scored.piece,
    score: scored.score,
    matched: scored.held.map(describe),
    isRelevant: isRelevant(scored),
  }));
}

/** Best first, including those that fall below the floor. */
export function searchShelves(db: Sqlite, shelves: readonly Shelf[], search: Search): RankedPiece[] {
  const { task, tags, floor, depth } = search;
  const ranked = searchTerms(db, shelves, search);
  const relevant = ranked.filter(({ isRelevant }) => isRelevant);
  const needsLiteral = isUnpaired(task)
    ? floor === 'any' || (floor === 'normal' && !isChatter(task))
    : floor === 'any' && relevant.length === 0;
  if (!needsLiteral) return ranked;

  const found = new Set(relevant.map(({ piece }) => piece.id));
  const literal = piecesHolding(db, shelves, task, tags, depth).filter(({ id }) => !found.has(id));
  return [...relevant, ...literal.map((piece) => ({ piece, score: 0, matched: [task], isRelevant: true }))];
}
