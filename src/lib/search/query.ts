import type { Language } from '../text/languages.js';
import { formsOf, isStopWord } from '../text/terms.js';
import { wordsOf } from '../text/words.js';

/** One thing a task mentions, and the terms that it may have been indexed under. */
export interface Concept {
  word: string;
  terms: string[];
  weight: number;
}

const MAX_CONCEPTS = 64;

export function conceptsOf(task: string, languages: readonly Language[]): Concept[] {
  const words = [...new Set(wordsOf(task))].filter((word) => !isStopWord(word, languages));
  return words.slice(0, MAX_CONCEPTS).map((word) => ({ word, terms: formsOf(word, languages), weight: 1 }));
}
