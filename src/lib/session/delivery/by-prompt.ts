// BM25 over whole topics. They are few, so no search index is needed.
import { sum } from '../../base/values.js';
import { confidenceIn } from '../../memory/index/floor.js';
import { analyseTask, type Concept } from '../../memory/index/query.js';
import type { Implication } from '../../memory/index/word-lists.js';
import { type Digest, digestOf } from './digest.js';
import type { Topic } from './topic.js';

export interface PromptMatch {
  /** The prompt's words that the topic has, the most telling first, and those that the prompt only implies. */
  words: string[];
  implied: string[];
  /** Its score over the best topic's. */
  share: number;
}

export interface Ranking {
  /** That the prompt is about any of the topics. 1 is sure. */
  confidence: number;
  /** Best first, without the topics that match nothing. */
  matches: Map<Topic, PromptMatch>;
}

/** BM25's k1 and b. */
const SATURATION = 2;
const LENGTH_EFFECT = 0.9;
const FURTHER_IMPLIED_SHARE = 0.4;

const countIn = (counts: Digest['body'], term: string): number => (Object.hasOwn(counts, term) && counts[term]) || 0;

function frequencyOf({ terms }: Concept, { body, labels, termCount }: Digest, meanLength: number): number {
  const lengthFactor = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * termCount) / meanLength;
  return Math.max(...terms.map((term) => countIn(body, term) / lengthFactor + countIn(labels, term)));
}

/** The words of one implication are alternatives, so all but the best count for less. */
function totalOf(scores: ReadonlyMap<Concept, number>): number {
  const seen = new Set<Implication>();
  return sum(scores, ([{ impliedBy }, score]) => {
    if (!impliedBy) return score;
    return score * (!seen.has(impliedBy) && seen.add(impliedBy) ? 1 : FURTHER_IMPLIED_SHARE);
  });
}

export function rankTopics(topics: readonly Topic[], task: string): Ranking {
  const digests = topics.map(digestOf);
  const meanLength = Math.max(1, sum(digests, ({ termCount }) => termCount) / topics.length);
  const query = analyseTask(task, [...new Set(digests.flatMap(({ language }) => language ?? []))], false);
  const concepts = query.concepts.map((concept) => {
    const frequencies = digests.map((digest) => frequencyOf(concept, digest, meanLength));
    const pieceCount = frequencies.filter(Boolean).length;
    const rarity = Math.log(1 + (topics.length - pieceCount + 0.5) / (pieceCount + 0.5));
    return { ...concept, frequencies, pieceCount, rarity, collectionIds: [] };
  });

  const scored = topics.map((topic, at) => {
    const scores = concepts.flatMap((concept) => {
      const frequency = concept.frequencies[at] ?? 0;
      const score = (concept.weight * concept.rarity * frequency) / (frequency + SATURATION);
      return score > 0 ? [[concept, score] as const] : [];
    });
    const byConcept = new Map(scores.sort((a, b) => b[1] - a[1]));
    return { topic, piece: {}, matched: [...byConcept.keys()], score: totalOf(byConcept) };
  });
  const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const matches = ranked.map(({ topic, matched, score }): [Topic, PromptMatch] => [
    topic,
    {
      words: matched.flatMap(({ word, impliedBy }) => (impliedBy ? [] : word)),
      implied: matched.flatMap(({ word, impliedBy }) => (impliedBy ? word : [])),
      share: score / (ranked[0]?.score ?? score),
    },
  ]);
  // Any long text has some number in it.
  const telling = concepts.filter(({ word }) => !/^\d+$/.test(word));
  return { confidence: confidenceIn(query, telling, ranked) || 0, matches: new Map(matches) };
}
