// BM25 always has a best match, even for "who won the cup?". The floor decides whether any match is worth its tokens.
import { sum } from '../base/values.js';
import { isUnspaced } from '../text/words.js';
import type { CountedConcept } from './candidates.js';
import { type Query, VAGUE_WEIGHT } from './query.js';
import type { ScoredPiece } from './rank.js';

/** How sure a match must be. `any` is for browsing; `strict` is for text that nobody asked for. */
export type Floor = 'any' | 'normal' | 'strict';

/** The confidence that a task needs, and then the share of the best score that a piece of a file or a memory needs. */
const FLOORS = {
  normal: { confidence: 0.6, fileShare: 0.12, storedShare: 0.08 },
  strict: { confidence: 0.7, fileShare: 0.25, storedShare: 0.45 },
};
/** Below full confidence the share rises toward this, so a doubtful task gets only its very best matches. */
const DOUBTFUL_SHARE = 0.75;
/** A memory that holds only vague or implied words needs this share by its own score. */
const UNGROUNDED_SHARE = 0.4;

/** What each sign adds to the confidence that a task is about something in scope. 1 is sure. */
const SIGNS = {
  fullCoverage: 1.5,
  code: 0.5,
  order: 0.25,
  rareMatch: 0.4,
  technicalWord: 0.35,
  knownWord: 0.2,
  foreignWord: -0.15,
};
/** A long task counts as fully covered by a piece that holds this much of its weight. */
const COVERED_WEIGHT = 5;
const RARE_WEIGHT = 0.95;

function signOf({ word, weight, pieceCount, isTechnical }: CountedConcept, hasCode: boolean): number {
  const technical = isTechnical ? SIGNS.technicalWord : 0;
  if (pieceCount > 0) return technical + SIGNS.knownWord * weight;
  // Half of all character pairs straddle two words, so an unknown pair proves nothing.
  return isTechnical || hasCode || isUnspaced(word) ? technical : SIGNS.foreignWord * weight;
}

function confidenceIn(query: Query, concepts: readonly CountedConcept[], ranked: readonly ScoredPiece[]): number {
  const saidWeight = (some: readonly CountedConcept[]): number =>
    sum(some, ({ weight, impliedBy }) => (impliedBy ? 0 : weight));
  const said = concepts.filter(({ impliedBy }) => !impliedBy);
  const bestHeld = ranked.reduce((best, { held }) => Math.max(best, saidWeight(held)), 0);
  const hasRareMatch = said.some(({ weight, pieceCount }) => pieceCount > 0 && weight >= RARE_WEIGHT);
  return (
    SIGNS.fullCoverage * Math.min(1, bestHeld / Math.min(saidWeight(said), COVERED_WEIGHT)) +
    sum(said, (concept) => signOf(concept, query.hasCode)) +
    Number(query.hasCode) * SIGNS.code +
    Number(query.isOrder) * SIGNS.order +
    Number(hasRareMatch) * SIGNS.rareMatch
  );
}

/** Returns the test of whether a ranked piece is relevant. */
export function relevanceTest(
  floor: Floor,
  query: Query,
  concepts: readonly CountedConcept[],
  ranked: readonly ScoredPiece[],
): (piece: ScoredPiece) => boolean {
  if (floor === 'any') return ({ held }) => held.some(({ impliedBy }) => impliedBy?.kind !== 'activity');
  const { confidence: needed, fileShare, storedShare } = FLOORS[floor];
  const confidence = confidenceIn(query, concepts, ranked);
  if (!(confidence >= needed)) return () => false;

  const doubt = Math.max(0, (1 - confidence) / (1 - needed));
  const best = ranked[0]?.score ?? 0;
  const bestOwn = ranked.reduce((most, { ownScore }) => Math.max(most, ownScore), 0);
  return ({ piece, held, score, ownScore }) => {
    const raised = (share: number): number => share + (DOUBTFUL_SHARE - share) * doubt;
    if (!piece.memoryId) return score > 0 && score >= best * raised(fileShare);
    const isGrounded = held.some(({ weight, impliedBy }) => !impliedBy && weight > VAGUE_WEIGHT);
    if (score === 0 || (!isGrounded && ownScore < bestOwn * UNGROUNDED_SHARE)) return false;
    return floor === 'strict' ? ownScore >= bestOwn * raised(storedShare) : score >= best * raised(storedShare);
  };
}
