import { type MeteredPiece, matchIn } from '../../accounting/meter/grounds.js';
import { pieceId } from '../../text/piece-id.js';
import type { Candidate } from './select.js';

const NOTED = { sent: 40, leftOut: 6 };

/** For the meter: the best of what was sent, then of what was relevant and left out, then the nearest misses. */
export function meteredPieces(candidates: readonly Candidate[], chosen: readonly Candidate[]): MeteredPiece[] {
  const noted = ({ piece, path, reason, matched = [] }: Candidate, outcome: string): MeteredPiece => ({
    id: piece.memoryId ?? pieceId(path, piece.from, piece.to),
    outcome,
    reason,
    // `a~b` is a word `b` that the task's `a` implies.
    ...matchIn(
      piece.text,
      matched.filter((word) => !word.includes('~')),
      matched.flatMap((word) => word.split('~')[1] ?? []),
    ),
  });
  const wasChosen = new Set(chosen);
  const leftOut = [
    ...candidates.filter((each) => each.verdict !== 'below-floor' && !wasChosen.has(each)),
    ...candidates.filter(({ verdict, matched }) => verdict === 'below-floor' && matched?.length),
  ];
  return [
    ...chosen.slice(0, NOTED.sent).map((each) => noted(each, 'chosen')),
    ...leftOut
      .slice(0, NOTED.leftOut)
      .map((each) => noted(each, each.verdict === 'relevant' ? 'over-budget' : each.verdict)),
  ];
}
