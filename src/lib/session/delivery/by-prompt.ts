// The evidence that a prompt gives for each topic, in the manner of BM25. Topics are few, so no search index is needed.
import { sum } from '../../base/values.js';
import { dilutionOf, exclusivenessOf, worthOf } from '../../memory/index/evidence.js';
import { analyseTask, type Concept } from '../../memory/index/query.js';
import type { Implication } from '../../memory/index/word-lists.js';
import { type Digest, digestOf } from './digest.js';
import type { Topic } from './topic.js';

export interface PromptMatch {
  /** The prompt's words that the topic has, the most telling first, and those that the prompt only implies. */
  words: string[];
  implied: string[];
  /** About 1 when the prompt is plainly on its subject. It does not grow because other topics match worse. */
  evidence: number;
}

/** BM25's k1 and b. */
const SATURATION = 3;
const LENGTH_EFFECT = 0.9;
/** What a term of the text counts for, beside the labels' weights. Cues say far better what a topic is for. */
const BODY_WEIGHT = { withCues: 0.2, alone: 1 };
const PHRASE_WEIGHT = 5;
/** What even the fourth topic scores is common to the project, and part of it is taken off them all. */
const BACKGROUND = { rank: 3, share: 0.3 };
const FURTHER_IMPLIED_SHARE = 0.4;

const countIn = (counts: Digest['body'], term: string): number => (Object.hasOwn(counts, term) && counts[term]) || 0;

/** How much each concept counts for in the topic. */
function frequenciesIn(topic: Topic, concepts: readonly Concept[], meanLength: number): number[] {
  const { body, labels, phrases, termCount } = digestOf(topic);
  const lengthFactor = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * termCount) / meanLength;
  const bodyWeight = (topic.cues ? BODY_WEIGHT.withCues : BODY_WEIGHT.alone) / lengthFactor;
  const isInPrompt = (term: string): boolean =>
    concepts.some(({ terms, impliedBy }) => !impliedBy && terms.includes(term));
  const phrased = phrases.filter((phrase) => phrase.every(isInPrompt)).flat();
  const frequencyOf = (term: string): number =>
    countIn(body, term) * bodyWeight + countIn(labels, term) + (phrased.includes(term) ? PHRASE_WEIGHT : 0);
  return concepts.map(({ terms }) => Math.max(...terms.map(frequencyOf)));
}

/** The words of one implication are alternatives, so all but the best count for less. */
function totalOf(scores: ReadonlyMap<Concept, number>): number {
  const seen = new Set<Implication>();
  return sum(scores, ([{ impliedBy }, score]) => {
    if (!impliedBy) return score;
    return score * (!seen.has(impliedBy) && seen.add(impliedBy) ? 1 : FURTHER_IMPLIED_SHARE);
  });
}

const isNameOf = (topic: Topic, concept: Concept | undefined): boolean =>
  !!concept && !concept.impliedBy && concept.terms.some((term) => digestOf(topic).nameTerms.includes(term));

/** Best first, without the topics that match nothing. */
export function rankTopics(topics: readonly Topic[], task: string, isFollowUp: boolean): Map<Topic, PromptMatch> {
  const digests = topics.map(digestOf);
  const meanLength = Math.max(1, sum(digests, ({ termCount }) => termCount) / topics.length);
  const query = analyseTask(task, [...new Set(digests.flatMap(({ language }) => language ?? []))], false);
  const { concepts } = query;
  const frequencies = topics.map((topic) => frequenciesIn(topic, concepts, meanLength));
  const worths = concepts.map(
    (concept, at) => worthOf(concept) * exclusivenessOf(frequencies.filter((row) => row[at]).length, topics.length),
  );

  const scored = topics.map((topic, row) => {
    const scores = concepts.flatMap((concept, at) => {
      const frequency = frequencies[row]?.[at] ?? 0;
      const score = ((worths[at] ?? 0) * frequency) / (frequency + SATURATION);
      return score > 0 ? [[concept, score] as const] : [];
    });
    const byConcept = new Map(scores.sort((a, b) => b[1] - a[1]));
    return { topic, matched: [...byConcept.keys()], score: totalOf(byConcept) };
  });
  const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const background = (ranked[BACKGROUND.rank]?.score ?? 0) * BACKGROUND.share;
  const matches = ranked.map(({ topic, matched, score }): [Topic, PromptMatch] => [
    topic,
    {
      words: matched.flatMap(({ word, impliedBy }) => (impliedBy ? [] : word)),
      implied: matched.flatMap(({ word, impliedBy }) => (impliedBy ? word : [])),
      evidence: (score - background) / dilutionOf(query, { isFollowUp, namesSubject: isNameOf(topic, matched[0]) }),
    },
  ]);
  return new Map(matches);
}
