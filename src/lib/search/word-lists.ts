// What Thrift knows of how developers talk, apart from any one project. The knowledge itself is in vocabulary.json.
import { baseTerm } from '../text/terms.js';
import vocabulary from './vocabulary.json' with { type: 'json' };

/** Words that a task does not say but implies. */
export interface Implication {
  /** The words of the task that suggest it. */
  causes: string[];
  words: string[];
  kind: 'synonym' | 'activity';
}

const PREFIX_LENGTH = 2;

let byPrefix: Map<string, { word: string; list: string }[]> | undefined;

function indexByPrefix(): NonNullable<typeof byPrefix> {
  const { chatter, vague, technical, everyday, synonyms, categories, activities } = vocabulary;
  const index: typeof byPrefix = new Map();
  for (const list of [
    chatter,
    vague,
    technical,
    everyday,
    ...synonyms,
    ...categories.map(({ names }) => names),
    ...activities.flatMap(({ about, signs }) => [about, signs]),
  ]) {
    for (const word of list.split(' ')) {
      const prefix = word.slice(0, PREFIX_LENGTH);
      const entries = index.get(prefix);
      if (entries) entries.push({ word, list });
      else index.set(prefix, [{ word, list }]);
    }
  }
  return index;
}

/** The lists that hold a word in any form. Only look-alikes are stemmed, since stemming all would slow a hook. */
function listsHolding(word: string): string[] {
  byPrefix ??= indexByPrefix();
  const term = baseTerm(word);
  const start = /^[a-z]+$/.test(word) ? term.slice(0, -1) : '';
  const lookAlikes = byPrefix.get((start ? term : word).slice(0, PREFIX_LENGTH)) ?? [];
  return lookAlikes
    .filter((entry) => entry.word.startsWith(start) && baseTerm(entry.word) === term)
    .map(({ list }) => list);
}

const holds = (list: string, word: string): boolean => listsHolding(word).includes(list);

/** Said to keep a conversation going. A prompt of nothing else asks for nothing. */
export function isChatter(word: string): boolean {
  return holds(vocabulary.chatter, word);
}

/** Fits any task, so it tells little about this one. */
export function isVague(word: string): boolean {
  return holds(vocabulary.vague, word);
}

/** Common in talk of software, without pointing to any one activity. */
export function isTechnical(word: string): boolean {
  return holds(vocabulary.technical, word);
}

/** Stands in the other lists, but is as much at home in talk of anything else. */
export function isEveryday(word: string): boolean {
  return holds(vocabulary.everyday, word);
}

/** An activity is implied by a word it is `about`, by one of its `signs`, or by its `pattern` in the task's text. */
export function implicationsOf(text: string, words: readonly string[]): Implication[] {
  const lists = words.map(listsHolding);
  const wordsIn = (...wanted: string[]): string[] =>
    words.filter((_, at) => lists[at]?.some((list) => wanted.includes(list)));
  const implications: Implication[] = [];
  for (const list of vocabulary.synonyms) {
    const causes = wordsIn(list);
    if (causes.length > 0) implications.push({ kind: 'synonym', causes, words: list.split(' ') });
  }
  // A member stands in for its category, but not the other way round.
  for (const { names, phrase, members } of vocabulary.categories) {
    const causes = phrase && text.toLowerCase().includes(phrase) ? phrase.split(' ') : wordsIn(names);
    if (causes.length > 0) implications.push({ kind: 'synonym', causes, words: members.split(' ') });
  }
  for (const { about, signs, pattern } of vocabulary.activities) {
    const phrase = pattern === undefined ? undefined : new RegExp(pattern).exec(text)?.[0].trim();
    const causes = [...wordsIn(about, signs), ...(phrase ? [phrase] : [])];
    if (causes.length > 0) implications.push({ kind: 'activity', causes, words: about.split(' ') });
  }
  return implications;
}
