import { lazyPackage } from '../base/package.js';
import { foldAccents } from './words.js';

/** Languages with a stemmer and stop words of their own. English rules apply to all text as well. */
const LANGUAGES = ['portuguese', 'spanish', 'french', 'german', 'italian', 'dutch', 'russian'] as const;

export type Language = (typeof LANGUAGES)[number];

/** Our own list, because general ones drop words that mean something in code, such as `before`, `only` and `down`. */
export const ENGLISH_STOP_WORDS: ReadonlySet<string> = new Set(
  `a about again all also am an and any anything are as at be because been being both but by ca can cannot could did
  do does doing e each eg etc even ever for from g had has have having he hello her here hers herself hey hi him
  himself his how i ie if in into is it its itself just kindly let me might more most much must my myself no nor not
  now of oh ok okay on or other our ours ourselves please pls really s same shall she should so some something such t
  than thank thanks that the their theirs them themselves then there these they this those to too us very via vs was
  we were what when where whether which while who whom whose why will with wo would yeah yes yet you your yours
  yourself`.split(/\s+/),
);

interface LanguageRules {
  stopWords: ReadonlySet<string>;
  stem: (word: string) => string;
}

const loaded = new Map<Language, LanguageRules>();

export function rulesOf(language: Language): LanguageRules {
  let rules = loaded.get(language);
  if (!rules) {
    const { stopwords } = lazyPackage<{ stopwords: string[] }>(`@orama/stopwords/${language}`)();
    const stemming = lazyPackage<{ stemmer: (word: string) => string }>(`@orama/stemmers/${language}`);
    rules = {
      stopWords: new Set([...stopwords, ...stopwords.map(foldAccents)]),
      stem: (word) => stemming().stemmer(word),
    };
    loaded.set(language, rules);
  }
  return rules;
}

const SAMPLED_WORDS = 2000;
const PLAINLY_ENGLISH_SHARE = 0.2;

/** Judges by stop words. Undefined for English, and for text too short to tell. */
export function detectLanguage(words: readonly string[]): Language | undefined {
  const sample = words.slice(0, SAMPLED_WORDS).filter((word) => word.length > 1);
  const hits = (stopWords: ReadonlySet<string>): number => sample.filter((word) => stopWords.has(word)).length;
  let most = Math.max(1, hits(ENGLISH_STOP_WORDS));
  if (most > sample.length * PLAINLY_ENGLISH_SHARE && most > 2) return undefined;

  let detected: Language | undefined;
  for (const language of LANGUAGES) {
    const count = hits(rulesOf(language).stopWords);
    if (count > most) [detected, most] = [language, count];
  }
  return detected;
}
