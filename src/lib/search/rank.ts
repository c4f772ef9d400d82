import { sum } from '../base/values.js';
import type { CountedConcept } from './candidates.js';
import type { IndexedPiece } from './indexed-piece.js';

/** How sure a match must be. `any` is for browsing; `strict` is for text that nobody asked for. */
export type Floor = 'any' | 'normal' | 'strict';

export interface RankedPiece {
  piece: IndexedPiece;
  score: number;
  /** The task's words that it holds. */
  matched: string[];
  isRelevant: boolean;
}

const FIELD_WEIGHTS = [1, 1.5, 0.4, 1.5];
const RELATIVE_FLOOR: Record<Floor, number> = { any: 0, normal: 0.3, strict: 0.5 };

export function rankPieces(
  pieces: readonly IndexedPiece[],
  concepts: readonly CountedConcept[],
  meanWords: number,
  floor: Floor,
): RankedPiece[] {
  const scored = pieces.map((piece) => {
    const fields = piece.terms.split('|').map((field) => field.split(' '));
    const norm = 0.5 + (0.5 * piece.words) / meanWords;
    const frequencyOf = ({ terms }: CountedConcept): number =>
      sum(
        FIELD_WEIGHTS.entries(),
        ([at, weight]) =>
          (weight * (fields[at]?.filter((term) => terms.includes(term)).length ?? 0)) / (at === 0 ? norm : 1),
      );
    const held = concepts.filter((concept) => frequencyOf(concept) > 0);
    const score = sum(
      held,
      (concept) => (concept.weight * concept.rarity * frequencyOf(concept)) / (frequencyOf(concept) + 1.2),
    );
    return { piece, score, matched: held.map(({ word }) => word) };
  });
  scored.sort((a, b) => b.score - a.score || b.piece.at - a.piece.at || a.piece.id - b.piece.id);
  const least = (scored[0]?.score ?? 0) * RELATIVE_FLOOR[floor];
  return scored.map((entry) => ({ ...entry, isRelevant: entry.score > 0 && entry.score >= least }));
}
