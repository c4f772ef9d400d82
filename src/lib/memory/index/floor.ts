// BM25 always has a best match, even for "who won the cup?". The floor decides whether any match is worth its tokens.
import { sum } from '../../base/values.js';
import { isUnspaced } from '../../text/unspaced.js';
import type { CountedConcept } from './candidates.js';
import { dilutionOf, exclusivenessOf, worthOf } from './evidence.js';
import { type Query, VAGUE_WEIGHT } from './query.js';
import type { ScoredPiece } from './rank.js';
import { isVague } from './word-lists.js';

/** How sure a match must be. `any` is for browsing; The last two are for text that nobody asked for. */
export type Floor = 'any' | 'normal' | 'strict' | 'follow-up';

/**
 * The confidence that a task needs, the evidence that it must give for some piece, and then the share of the best
 * score that a piece of a file or a memory needs.
 */
const FLOORS = {
  normal: { confidence: 0.6, evidence: 0, fileShare: 0.12, storedShare: 0.08 },
  strict: { confidence: 0.7, evidence: 0.25, fileShare: 0.25, storedShare: 0.45 },
  'follow-up': { confidence: 0.7, evidence: 1, fileShare: 0.5, storedShare: 0.7 },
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
  memoryOnActivity: 0.35,
  knownWord: 0.2,
  foreignWord: -0.15,
  /** Less, since some of a sentence's grammar passes for words. */
  foreignUnspacedWord: -0.1,
};
/** A long task counts as fully covered by a piece that holds this much of its weight. */
const COVERED_WEIGHT = 5;
const RARE_WEIGHT = 0.95;
const SYNONYM_COVERAGE = 0.7;

type Match = Pick<ScoredPiece, 'matched'> & { piece: Pick<ScoredPiece['piece'], 'memoryId' | 'copyOf'> };

/** Half of the pairs of characters in a compound straddle two words, so an unknown one proves little. */
const UNKNOWN_FRAGMENT_SHARE = 0.35;

const countedWeight = ({ weight, pieceCount, isFragment }: CountedConcept): number =>
  isFragment && pieceCount === 0 ? weight * UNKNOWN_FRAGMENT_SHARE : weight;

function signOf(concept: CountedConcept, hasCode: boolean): number {
  const { word, weight, pieceCount, isTechnical } = concept;
  const technical = isTechnical ? SIGNS.technicalWord : 0;
  if (pieceCount > 0) return technical + SIGNS.knownWord * weight;
  if (isTechnical || hasCode) return technical;
  return (isUnspaced(word) ? SIGNS.foreignUnspacedWord : SIGNS.foreignWord) * countedWeight(concept);
}

/** How much of the task's weight a piece holds, itself or through a synonym of a technical word. */
function coveredWeight(said: readonly CountedConcept[], { matched }: Match): number {
  const hasSynonymOf = (word: string): boolean =>
    matched.some(({ impliedBy }) => impliedBy?.kind === 'synonym' && impliedBy.causes.includes(word));
  return sum(said, (concept) => {
    if (matched.includes(concept)) return concept.weight;
    return concept.isTechnical && hasSynonymOf(concept.word) ? concept.weight * SYNONYM_COVERAGE : 0;
  });
}

/** A small store lacks most of any task's words, so a memory that is plainly about its activity must count. */
function isMemoryOnActivity({ piece, matched }: Match): boolean {
  if (!piece.memoryId && !piece.copyOf) return false;
  const activities = matched.flatMap(({ impliedBy }) => (impliedBy?.kind === 'activity' ? [impliedBy] : []));
  return new Set(activities).size < activities.length;
}

/** One pair of characters may match by chance. Several in one piece are as good as a rare word. */
function holdsCompound({ matched }: Match): boolean {
  return matched.filter(({ isFragment, weight }) => isFragment && weight > VAGUE_WEIGHT).length > 1;
}

function confidenceIn(query: Query, concepts: readonly CountedConcept[], ranked: readonly Match[]): number {
  const said = concepts.filter(({ impliedBy }) => !impliedBy);
  const bestCovered = ranked.reduce((best, piece) => Math.max(best, coveredWeight(said, piece)), 0);
  const saidWeight = sum(said, countedWeight);
  const isAboutSoftware = query.hasCode || said.some(({ isTechnical }) => isTechnical);
  const hasRareMatch =
    said.some(({ weight, pieceCount }) => pieceCount > 0 && weight >= RARE_WEIGHT) || ranked.some(holdsCompound);
  return (
    SIGNS.fullCoverage * Math.min(1, bestCovered / Math.min(saidWeight, COVERED_WEIGHT)) +
    sum(said, (concept) => signOf(concept, query.hasCode)) +
    Number(query.hasCode) * SIGNS.code +
    Number(query.isOrder) * SIGNS.order +
    Number(isAboutSoftware && ranked.some(isMemoryOnActivity)) * SIGNS.memoryOnActivity +
    Number(hasRareMatch) * SIGNS.rareMatch
  );
}

/** Returns the test of whether a ranked piece is relevant. */
export function relevanceTest(
  floor: Floor,
  query: Query,
  concepts: readonly CountedConcept[],
  ranked: readonly ScoredPiece[],
  piecesInScope: number,
): (piece: ScoredPiece) => boolean {
  if (floor === 'any') return ({ matched }) => matched.some(({ impliedBy }) => impliedBy?.kind !== 'activity');
  const { confidence: needed, evidence, fileShare, storedShare } = FLOORS[floor];
  const confidence = confidenceIn(query, concepts, ranked);
  const leastWorth = evidence * dilutionOf(query, { isFollowUp: floor === 'follow-up' });
  const hasEvidence = ({ piece, matched }: ScoredPiece): boolean => {
    // The lines of one section are on one subject, so they count as one text.
    const size = piece.before + piece.after + 1;
    const exclusiveness = ({ pieceCount }: CountedConcept): number =>
      exclusivenessOf(Math.ceil(pieceCount / size), Math.ceil(piecesInScope / size));
    return sum(matched, (concept) => worthOf(concept) * exclusiveness(concept)) >= leastWorth;
  };
  if (!(confidence >= needed) || !ranked.some(hasEvidence)) return () => false;

  const doubt = Math.max(0, (1 - confidence) / (1 - needed));
  const vague = new Set(concepts.filter(({ word, impliedBy }) => !impliedBy && isVague(word)));
  // "Use pnpm" is no answer to "which database do we use?".
  const isChance = ({ piece, matched }: ScoredPiece): boolean =>
    piece.memoryId !== undefined && matched.every((concept) => vague.has(concept));
  const telling = ranked.filter((scored) => !isChance(scored));
  const best = telling[0]?.score ?? 0;
  const bestOwn = telling.reduce((most, { ownScore }) => Math.max(most, ownScore), 0);
  return (scored) => {
    const { piece, matched, score, ownScore } = scored;
    if (isChance(scored)) return false;
    const raised = (share: number): number => share + (DOUBTFUL_SHARE - share) * doubt;
    if (!piece.memoryId) return score > 0 && score >= best * raised(fileShare);
    const isGrounded = matched.some(({ weight, impliedBy }) => !impliedBy && weight > VAGUE_WEIGHT);
    if (score === 0 || !hasEvidence(scored) || (!isGrounded && ownScore < bestOwn * UNGROUNDED_SHARE)) return false;
    return floor === 'normal' ? score >= best * raised(storedShare) : ownScore >= bestOwn * raised(storedShare);
  };
}
