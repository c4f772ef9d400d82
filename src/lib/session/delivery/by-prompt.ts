// BM25 over whole topics. They are few, so no search index is needed.
import { sum } from '../../base/values.js';
import { confidenceIn } from '../../memory/index/floor.js';
import { analyseTask, type Concept } from '../../memory/index/query.js';
import type { Implication } from '../../memory/index/word-lists.js';
import { detectLanguage, type Language } from '../../text/languages.js';
import { termsOf } from '../../text/terms.js';
import { wordsOf } from '../../text/words.js';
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
/** What a term counts for in each label, against 1 in the text. */
const LABEL_WEIGHTS = { name: 1, when: 2, cues: 3, headings: 1 };
const FURTHER_IMPLIED_SHARE = 0.4;
const CACHED_TOPICS = 2000;

interface Analysis {
  language: Language | undefined;
  length: number;
  body: Map<string, number>;
  /** What each term of the labels counts for. */
  labels: Map<string, number>;
}

const analyses = new Map<string, Analysis>();

function analyse({ path, text, when = '', cues = '' }: Topic): Analysis {
  const key = [path, when, cues, text].join('\n');
  const known = analyses.get(key);
  if (known) return known;

  const language = detectLanguage(wordsOf(`${when} ${text}`));
  const terms = termsOf(text, language);
  const analysis: Analysis = { language, length: terms.length, body: new Map(), labels: new Map() };
  for (const term of terms) analysis.body.set(term, (analysis.body.get(term) ?? 0) + 1);
  const labels = { name: path.replace(/^.*\/|\.md$/g, ''), when, cues, headings: text.match(/^#+ .*/gm)?.join(' ') };
  for (const [label, weight] of Object.entries(LABEL_WEIGHTS)) {
    for (const term of new Set(termsOf(labels[label as keyof typeof labels] ?? '', language)))
      analysis.labels.set(term, (analysis.labels.get(term) ?? 0) + weight);
  }
  if (analyses.size >= CACHED_TOPICS) analyses.clear();
  analyses.set(key, analysis);
  return analysis;
}

function frequencyOf({ terms }: Concept, { body, labels, length }: Analysis, meanLength: number): number {
  const lengthFactor = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / meanLength;
  return Math.max(...terms.map((term) => (body.get(term) ?? 0) / lengthFactor + (labels.get(term) ?? 0)));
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
  const analysed = topics.map(analyse);
  const meanLength = Math.max(1, sum(analysed, ({ length }) => length) / topics.length);
  const query = analyseTask(task, [...new Set(analysed.flatMap(({ language }) => language ?? []))], false);
  const concepts = query.concepts.map((concept) => {
    const frequencies = analysed.map((analysis) => frequencyOf(concept, analysis, meanLength));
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
