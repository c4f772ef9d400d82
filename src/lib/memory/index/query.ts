import type { Language } from '../../text/languages.js';
import { baseTerm, formsOf, isStopWord } from '../../text/terms.js';
import { tokenRank } from '../../text/tokens.js';
import { isKatakana, isUnspaced } from '../../text/unspaced.js';
import { unspacedStemsOf, wordsOf } from '../../text/words.js';
import { separatePaste } from './paste.js';
import { type Implication, implicationsOf, isChatter, isEveryday, isTechnical, isVague } from './word-lists.js';

/** One thing a task mentions or implies, and the terms that it may have been indexed under. */
export interface Concept {
  word: string;
  terms: string[];
  /** From 0 to 1: how much the word says about the task, whatever is stored. */
  weight: number;
  /** Set if the task does not say this word. */
  impliedBy?: Implication;
  /** It fits any task, or is a number. */
  isVague?: boolean;
  /** How often the task says it. */
  mentions?: number;
  /** It would be odd outside talk of software. */
  isTechnical?: boolean;
  /** A pair of characters from a longer word or compound. */
  isFragment?: boolean;
}

export interface Query {
  concepts: Concept[];
  /** The task holds an identifier, a path, a log or the like. */
  hasCode: boolean;
  /** It opens as an order to change something. */
  isOrder: boolean;
  /** It has a pronoun, an ordinal or the like, which only the conversation can give a meaning. */
  pointsBack: boolean;
}

export const VAGUE_WEIGHT = 0.4;
const COMMON_WEIGHT = 0.5;
/** The tokenizer says little of how rare a Chinese, Japanese or Korean word is. Katakana pairs are mere syllables. */
const UNSPACED_WEIGHTS = { character: 0.3, word: 0.95, fragment: 0.7, syllables: 0.15 };
const PASTED_FACTOR = 0.4;
const SYNONYM_FACTOR = 0.7;
/** With one sign of the activity, two, and more. */
const ACTIVITY_WEIGHTS = [0.4, 0.5, 0.55];
/** The tokenizer's ranks stand in for word frequency, which a store of three memories cannot supply. */
const COMMON_RANK = 1000;
const RARE_RANK = 30_000;

const MAX_REQUEST_WORDS = 48;
const MAX_PASTED_WORDS = 24;

const CODE_LIKE =
  /`|\b[A-Z]?[a-z]+[A-Z][a-z]|\w_\w|\w\(\)|\w::\w|\w\w\.[a-z]{1,4}\b|\w\/\w+\/|\b[A-Z]+\d|[A-Za-z]{3} ?[\u3040-\u9fff]/;
const ANAPHOR = /\b(?:it|that|this|these|those|them|other|same|first|second|third|last|again|still|instead)\b/i;
const ORDER =
  /(?:^|[,.;:] |\b(?:please|you|we|let's) )(?:add|build|change|create|fix|implement|mark|move|port|remove|replace|set|switch|update|wire)\b|修改|调整|調整|添加|增加|改[成为一]|怎么改|実装|追加|変更|修正|[変替]え[てた]|直し[てた]|추가|수정|변경|구현|바[꾸꿔]|고[치쳐]/i;

function weightOf(word: string, isFragment = false): number {
  if (isFragment && isKatakana(word)) return UNSPACED_WEIGHTS.syllables;
  if (isVague(word) || /^\d{1,2}$/.test(word)) return VAGUE_WEIGHT;
  if (isUnspaced(word)) return UNSPACED_WEIGHTS[word.length === 1 ? 'character' : isFragment ? 'fragment' : 'word'];
  if (/^\d+$/.test(word)) return COMMON_WEIGHT;
  const rank = Math.min(tokenRank(` ${word}`), tokenRank(` ${word.replace(/(?<=...)s$/, '')}`));
  const rareness = Math.log(rank / COMMON_RANK) / Math.log(RARE_RANK / COMMON_RANK);
  return COMMON_WEIGHT + (1 - COMMON_WEIGHT) * Math.min(1, Math.max(0, rareness));
}

function impliedWeight({ kind, causes }: Implication): number {
  if (kind === 'synonym') return SYNONYM_FACTOR * weightOf(causes[0] as string);
  return ACTIVITY_WEIGHTS[Math.min(causes.length, ACTIVITY_WEIGHTS.length) - 1] as number;
}

function analyse(task: string, languages: readonly Language[], isLiteral: boolean): Query {
  const { request, highlights } = separatePaste(task);
  const contentOf = (text: string): string[] =>
    [...new Set(wordsOf(text))].filter((word) => !isStopWord(word, languages));
  const pasted = contentOf(highlights).filter((word) => !/\d/.test(word));
  const stems = new Set(unspacedStemsOf(request));
  const isFragment = (word: string): boolean => isUnspaced(word) && !stems.has(word);
  const said = contentOf(request)
    .map((word) => ({ word, weight: weightOf(word, isFragment(word)) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_REQUEST_WORDS);
  const words = said.map(({ word }) => word);
  const query: Query = {
    concepts: [],
    hasCode: pasted.length > 0 || CODE_LIKE.test(request),
    isOrder: ORDER.test(request),
    pointsBack: ANAPHOR.test(request),
  };
  if (!isLiteral && pasted.length === 0 && words.every((word) => isChatter(word) || isVague(word))) return query;

  const concepts = new Map<string, Concept>();
  const add = (concept: Omit<Concept, 'terms'>): void => {
    const known = concepts.get(baseTerm(concept.word));
    if (known && !(known.impliedBy && concept.weight > known.weight)) return;
    concepts.set(baseTerm(concept.word), { ...concept, terms: formsOf(concept.word, languages) });
  };
  const implications = implicationsOf(request, words);
  const mentions = new Map<string, number>();
  for (const word of wordsOf(`${request}\n${highlights}`)) mentions.set(word, (mentions.get(word) ?? 0) + 1);
  const signs = new Set(implications.flatMap(({ causes }) => causes.flatMap(wordsOf)));
  for (const { word, weight } of said) {
    const isOfSoftware = (signs.has(word) || isTechnical(word)) && !isEveryday(word);
    const usage = { isTechnical: isOfSoftware, isVague: isVague(word) || /^\d+$/.test(word) };
    add({ word, weight, ...usage, mentions: mentions.get(word), isFragment: isFragment(word) });
  }
  for (const word of pasted.slice(0, MAX_PASTED_WORDS))
    add({ word, weight: weightOf(word, isFragment(word)) * PASTED_FACTOR });
  for (const impliedBy of implications) {
    for (const word of impliedBy.words) add({ word, weight: impliedWeight(impliedBy), impliedBy });
  }
  return { ...query, concepts: [...concepts.values()] };
}

let latest: { key: string; query: Query } | undefined;

/**
 * A hook asks about one task for its topics and again for its memories, so the latest answer is kept.
 *
 * @param isLiteral for a search, where even "continue" is a word to look for.
 */
export function analyseTask(task: string, languages: readonly Language[], isLiteral: boolean): Query {
  const key = [isLiteral, languages, task].join('\n');
  if (latest?.key !== key) latest = { key, query: analyse(task, languages, isLiteral) };
  return latest.query;
}
