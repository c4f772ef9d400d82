import { sum } from '../base/values.js';
import type { Sqlite } from '../home/sqlite.js';
import { countConcepts, findCandidates } from './candidates.js';
import { conceptsOf } from './query.js';
import { type Floor, type RankedPiece, rankPieces } from './rank.js';
import type { Shelf } from './shelves.js';

export interface Search {
  task: string;
  /** Only pieces with any of these. */
  tags: readonly string[];
  floor: Floor;
  /** How many matching pieces are ranked. */
  depth: number;
}

/** Best first, including those that fall below the floor. */
export function searchShelves(
  db: Sqlite,
  shelves: readonly Shelf[],
  { task, tags, floor, depth }: Search,
): RankedPiece[] {
  const pieceCount = sum(shelves, (shelf) => shelf.pieces);
  if (pieceCount === 0) return [];
  const languages = [...new Set(shelves.flatMap((shelf) => shelf.languages))];
  const concepts = countConcepts(db, shelves, conceptsOf(task, languages));
  const meanWords = Math.max(1, sum(shelves, (shelf) => shelf.words) / pieceCount);
  return rankPieces(findCandidates(db, concepts, tags, depth), concepts, meanWords, floor);
}
