// What Thrift knows of how developers talk, apart from any one project. The knowledge itself is in word-lists.json.
import { baseTerm } from '../../text/terms.js';
import lists from './word-lists.json' with { type: 'json' };

/** Words that a task does not say but implies. */
export interface Implication {
  /** The words of the task that suggest it. */
  causes: string[];
  words: string[];
  kind: 'synonym' | 'activity';
}

const { chatter, vague, technical, everyday, synonyms, categories, activities } = lists;
const LISTS = [
  chatter,
  vague,
  technical,
  everyday,
  ...synonyms,
  ...categories.map(({ names }) => names),
  ...activities.flatMap(({ about, signs }) => [about, signs]),
];
/** One list a line, with a space on both sides of every word. Searching it is quicker than building an index. */
const ALL_WORDS = LISTS.map((list) => ` ${list} `).join('\n');

/** The lists that hold a word in any form. Only look-alikes are stemmed, since stemming all would slow a hook. */
function findLists(word: string): string[] {
  const term = baseTerm(word);
  const start = ` ${/^[a-z]{4,}$/.test(word) ? term.slice(0, Math.max(2, term.length - 1)) : word.slice(0, 2)}`;
  const lists: string[] = [];
  for (let at = ALL_WORDS.indexOf(start); at >= 0; at = ALL_WORDS.indexOf(start, at + 1)) {
    if (baseTerm(ALL_WORDS.slice(at + 1, ALL_WORDS.indexOf(' ', at + 1))) !== term) continue;
    const end = ALL_WORDS.indexOf('\n', at);
    lists.push(ALL_WORDS.slice(ALL_WORDS.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end).trim());
  }
  return lists;
}

const CACHED_WORDS = 5000;
const listsByWord = new Map<string, string[]>();

function listsHolding(word: string): string[] {
  if (listsByWord.size > CACHED_WORDS) listsByWord.clear();
  if (!listsByWord.has(word)) listsByWord.set(word, findLists(word));
  return listsByWord.get(word) as string[];
}

const holds = (list: string, word: string): boolean => listsHolding(word).includes(list);

/** Said to keep a conversation going. A prompt of nothing else asks for nothing. */
export function isChatter(word: string): boolean {
  return holds(chatter, word);
}

/** Fits any task, so it tells little about this one. */
export function isVague(word: string): boolean {
  return holds(vague, word);
}

/** Common in talk of software, without pointing to any one activity. */
export function isTechnical(word: string): boolean {
  return holds(technical, word);
}

/** Stands in the other lists, but is as much at home in talk of anything else. */
export function isEveryday(word: string): boolean {
  return holds(everyday, word);
}

/** An activity is implied by a word it is `about`, by one of its `signs`, or by a notation, its `pattern`, such as `--flag`. */
export function implicationsOf(text: string, words: readonly string[]): Implication[] {
  const lists = words.map(listsHolding);
  const wordsIn = (...wanted: string[]): string[] =>
    words.filter((_, at) => lists[at]?.some((list) => wanted.includes(list)));
  const implications: Implication[] = [];
  for (const list of synonyms) {
    const causes = wordsIn(list);
    if (causes.length > 0) implications.push({ kind: 'synonym', causes, words: list.split(' ') });
  }
  // A member stands in for its category, but not the other way round.
  for (const { names, phrase, members } of categories) {
    const causes = phrase && text.toLowerCase().includes(phrase) ? phrase.split(' ') : wordsIn(names);
    if (causes.length > 0) implications.push({ kind: 'synonym', causes, words: members.split(' ') });
  }
  for (const { about, signs, pattern } of activities) {
    const phrase = pattern === undefined ? undefined : new RegExp(pattern).exec(text)?.[0].trim();
    const causes = [...wordsIn(about, signs), ...(phrase ? [phrase] : [])];
    if (causes.length > 0) implications.push({ kind: 'activity', causes, words: about.split(' ') });
  }
  return implications;
}
