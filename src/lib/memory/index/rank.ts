/**
 * A piece's score is its own BM25, plus part of its surroundings'. For "how do I run one test?":
 *
 *                                         own   section     neighbours
 *     Run one test with `just t NAME`.    3.0 + 0.8 × 2.5 + 0.2 × 0   = 5.0
 *     NAME may be a prefix.               0   + 0.8 × 2.5 + 0.2 × 3.0 = 2.6
 *
 * So a line that shares no word with the task still comes with the line it explains. Stored memories stand alone:
 * those written at about the same time only strengthen each other's own matches.
 */
import { sum } from '../../base/values.js';
import type { CountedConcept } from './candidates.js';
import type { IndexedPiece } from './indexed-piece.js';
import type { Implication } from './word-lists.js';

/** BM25's k1 and b. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/** What a term counts for in the title, the outline and the cues, against 1 in the body. */
const LABEL_WEIGHTS = [2, 0.4, 1];
/** The words of one implication are alternatives, so all but the best count for less. */
const FURTHER_IMPLIED_SHARE = 0.4;

const FILE = { sectionShare: 0.8, typicalSectionPieces: 4, sectionLengthEffect: 0.6, neighbourShares: [0.2, 0.1] };
/** `boost` makes up for having no section, so that a memory ranks level with a line that matches as well. */
const STORED = {
  boost: 1.6,
  impliedShare: 0.6,
  previousShare: 0.5,
  nearShare: 0.15,
  episodeShare: 0.4,
  episodeReach: 8,
  episodeMs: 3_600_000,
};

export interface ScoredPiece {
  piece: IndexedPiece;
  /** The concepts in its text, headings or cues. */
  matched: CountedConcept[];
  ownScore: number;
  score: number;
}

type Frequencies = Map<CountedConcept, { body: number; labels: number }>;

function frequenciesIn(piece: IndexedPiece, byTerm: ReadonlyMap<string, CountedConcept>): Frequencies {
  const frequencies: Frequencies = new Map();
  piece.terms.split('|', LABEL_WEIGHTS.length + 1).forEach((field, at) => {
    if (field === '') return;
    for (const term of field.split(' ')) {
      const concept = byTerm.get(term);
      if (!concept) continue;
      const frequency = frequencies.get(concept) ?? { body: 0, labels: 0 };
      if (at === 0) frequency.body++;
      else frequency.labels += LABEL_WEIGHTS[at - 1] as number;
      frequencies.set(concept, frequency);
    }
  });
  return frequencies;
}

function bm25(frequencies: Frequencies, lengthFactor: number, impliedShare = 1): number {
  let total = 0;
  const bestImplied = new Map<Implication, number>();
  for (const [{ weight, rarity, impliedBy }, { body, labels }] of frequencies) {
    const frequency = body / lengthFactor + labels;
    const score = (weight * rarity * frequency) / (frequency + SATURATION);
    total += impliedBy ? score * impliedShare * FURTHER_IMPLIED_SHARE : score;
    if (impliedBy) bestImplied.set(impliedBy, Math.max(score, bestImplied.get(impliedBy) ?? 0));
  }
  return total + sum(bestImplied.values(), (score) => score * impliedShare * (1 - FURTHER_IMPLIED_SHARE));
}

function ownScoreOf(piece: IndexedPiece, frequencies: Frequencies, meanWords: number): number {
  const lengthFactor = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * piece.words) / meanWords;
  // Holding several of the task's words says more than holding one rare word.
  const saidWeight = sum(frequencies.keys(), ({ weight, impliedBy }) => (impliedBy ? 0 : weight));
  return bm25(frequencies, lengthFactor, piece.memoryId ? STORED.impliedShare : 1) * Math.sqrt(1 + saidWeight);
}

/** Scores each section as one document, by the id of its first piece. */
function scoreSections(pieces: ReadonlyMap<IndexedPiece, Frequencies>): Map<number, number> {
  const sections = new Map<number, { size: number; frequencies: Frequencies }>();
  for (const [piece, frequencies] of pieces) {
    if (piece.before + piece.after === 0 && piece.memoryId) continue;
    const section = sections.get(piece.id - piece.before) ?? {
      size: piece.before + piece.after + 1,
      frequencies: new Map(),
    };
    sections.set(piece.id - piece.before, section);
    for (const [concept, { body, labels }] of frequencies) {
      const known = section.frequencies.get(concept) ?? { body: 0, labels: 0 };
      section.frequencies.set(concept, { body: known.body + body, labels: Math.max(known.labels, labels) });
    }
  }
  const lengthFactor = (size: number): number =>
    1 - FILE.sectionLengthEffect + (FILE.sectionLengthEffect * size) / FILE.typicalSectionPieces;
  return new Map([...sections].map(([id, { size, frequencies }]) => [id, bm25(frequencies, lengthFactor(size))]));
}

function fromNeighbours(piece: IndexedPiece, byId: ReadonlyMap<number, ScoredPiece>): number {
  const scoreAt = (offset: number): number =>
    offset < -piece.before || offset > piece.after ? 0 : (byId.get(piece.id + offset)?.ownScore ?? 0);
  return sum(FILE.neighbourShares.entries(), ([at, share]) => share * (scoreAt(-at - 1) + scoreAt(at + 1)));
}

function fromEpisode(piece: IndexedPiece, byId: ReadonlyMap<number, ScoredPiece>): number {
  const scoreAt = (offset: number): number => {
    const other = byId.get(piece.id + offset);
    return other && Math.abs((other.piece.createdAt ?? 0) - (piece.createdAt ?? 0)) <= STORED.episodeMs
      ? other.ownScore
      : 0;
  };
  let best = 0;
  for (let offset = -STORED.episodeReach; offset <= STORED.episodeReach; offset++)
    best = Math.max(best, scoreAt(offset));
  return (
    STORED.previousShare * scoreAt(-1) +
    STORED.nearShare * (scoreAt(-2) + scoreAt(1) + scoreAt(2)) +
    STORED.episodeShare * best
  );
}

/** Best first; among equals, the newest memory or the earliest lines. */
export function rankPieces(
  pieces: readonly IndexedPiece[],
  concepts: readonly CountedConcept[],
  meanWords: number,
): ScoredPiece[] {
  // Reversed, so that a term which two concepts share goes to the one the task says.
  const byTerm = new Map(
    concepts.toReversed().flatMap((concept) => concept.terms.map((term) => [term, concept] as const)),
  );
  const frequencies = new Map(pieces.map((piece) => [piece, frequenciesIn(piece, byTerm)]));
  const sections = scoreSections(frequencies);
  const byId = new Map<number, ScoredPiece>();
  for (const [piece, found] of frequencies) {
    byId.set(piece.id, { piece, matched: [...found.keys()], ownScore: ownScoreOf(piece, found, meanWords), score: 0 });
  }

  for (const scored of byId.values()) {
    const { piece, ownScore } = scored;
    const section = sections.get(piece.id - piece.before);
    if (piece.isFiller) continue;
    if (section !== undefined) scored.score = ownScore + FILE.sectionShare * section + fromNeighbours(piece, byId);
    else if (ownScore > 0) scored.score = STORED.boost * (ownScore + fromEpisode(piece, byId));
  }
  return [...byId.values()].sort((a, b) => b.score - a.score || b.piece.at - a.piece.at || a.piece.id - b.piece.id);
}
