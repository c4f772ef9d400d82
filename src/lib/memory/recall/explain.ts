import { pieceId } from '../../text/piece-id.js';
import type { Candidate, Verdict } from './select.js';

const BELOW_FLOOR_SHOWN = 15;

/** Why one piece was chosen or left out. */
export interface Explanation {
  id: string;
  text: string;
  tokens: number;
  outcome: 'chosen' | 'over-budget' | Exclude<Verdict, 'relevant'>;
  /** Why it was considered. */
  reason: Candidate['reason'];
  score?: number;
  /** The task's words that it holds. `a~b` is a word `b` that the task's `a` implies. */
  matched?: string[];
}

export function explain(candidates: readonly Candidate[], chosen: readonly Candidate[]): Explanation[] {
  const wasChosen = new Set(chosen);
  let belowFloor = 0;
  return candidates
    .filter(({ verdict, score }) => verdict !== 'below-floor' || (score !== 0 && belowFloor++ < BELOW_FLOOR_SHOWN))
    .map((candidate) => {
      const { piece, path, verdict, reason, score, matched } = candidate;
      const fate = wasChosen.has(candidate) ? 'chosen' : 'over-budget';
      return {
        id: piece.memoryId ?? pieceId(path, piece.from, piece.to),
        text: piece.text,
        tokens: piece.tokens,
        outcome: verdict === 'relevant' ? fate : verdict,
        reason,
        score: score === undefined ? undefined : Number(score.toFixed(2)),
        matched,
      };
    });
}
