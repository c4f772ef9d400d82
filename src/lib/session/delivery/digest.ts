// What ranking and the receipt need of a topic. It takes far longer to work out than to use.
import { detectLanguage, type Language } from '../../text/languages.js';
import { baseTerm, isStopWord, termsOf } from '../../text/terms.js';
import { countTokens } from '../../text/tokens.js';
import { wordsOf } from '../../text/words.js';
import type { TopicWords } from '../../topics/topic-file.js';

export interface Digest {
  tokens: number;
  language?: Language;
  termCount: number;
  /** How often each term is in the text, and what each term of the labels counts for. */
  body: Record<string, number>;
  labels: Record<string, number>;
  nameTerms: string[];
  /** The terms of each cue of several words. */
  phrases: string[][];
}

interface Digestible extends TopicWords {
  path: string;
  text: string;
  /** Where the caller has it already. */
  digest?: Digest;
}

/** What a term counts for in each label. "Shadow branch" is about neither shadows nor branches, so half a phrase is little. */
const LABEL_WEIGHTS = { name: 6, when: 1.5, cueWords: 2.3, cues: 0.7 };
/** A longer cue is a list of words without commas. */
const MAX_PHRASE_WORDS = 3;
const CACHED_TOPICS = 2000;

const digests = new Map<string, Digest>();

function workOut({ path, text, when = '', cues = '' }: Digestible): Digest {
  const language = detectLanguage(wordsOf(`${when} ${text}`));
  const terms = termsOf(text, language);
  const [body, labels] = [new Map<string, number>(), new Map<string, number>()];
  for (const term of terms) body.set(term, (body.get(term) ?? 0) + 1);
  const contentOf = (cue: string): string[] =>
    wordsOf(cue).filter((word) => !isStopWord(word, language ? [language] : []));
  const isPhrase = (cue: string): boolean => {
    const { length } = contentOf(cue);
    return /\S\s+\S/.test(cue) && length > 1 && length <= MAX_PHRASE_WORDS;
  };
  const listed = cues.split(/[,;，、]/);
  const cueWords = listed.filter((cue) => !isPhrase(cue)).join(' ');
  const phrases = listed.filter(isPhrase).map((cue) => contentOf(cue).map(baseTerm));
  const name = path.replace(/^.*\/|\.md$/g, '');
  const given = { name, when, cueWords, cues };
  for (const [label, weight] of Object.entries(LABEL_WEIGHTS)) {
    for (const term of new Set(termsOf(given[label as keyof typeof given] ?? '', language)))
      labels.set(term, (labels.get(term) ?? 0) + weight);
  }
  const summary = { tokens: countTokens(text), termCount: terms.length, nameTerms: termsOf(name) };
  return { ...summary, language, body: Object.fromEntries(body), labels: Object.fromEntries(labels), phrases };
}

/** All that a digest depends on. */
export const digestKey = ({ path, when, cues, text }: Digestible): string => [path, when, cues, text].join('\n');

export function digestOf(topic: Digestible): Digest {
  if (topic.digest) return topic.digest;
  const key = digestKey(topic);
  if (digests.size >= CACHED_TOPICS) digests.clear();
  const digest = digests.get(key) ?? workOut(topic);
  digests.set(key, digest);
  return digest;
}
