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

const STEM_PREFIX_LENGTH = 3;

/** Whether a list of words holds this one in any form. Only look-alikes are stemmed, as all would slow a hook. */
function holds(list: string, word: string): boolean {
  const term = baseTerm(word);
  const prefix = word.slice(0, Math.min(STEM_PREFIX_LENGTH, term.length));
  for (let at = list.indexOf(prefix); at >= 0; at = list.indexOf(prefix, at + 1)) {
    if (at > 0 && list[at - 1] !== ' ') continue;
    const end = list.indexOf(' ', at);
    if (baseTerm(list.slice(at, end < 0 ? undefined : end)) === term) return true;
  }
  return false;
}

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
  const synonyms = vocabulary.synonyms.map((list): Implication => {
    return { kind: 'synonym', causes: words.filter((word) => holds(list, word)), words: list.split(' ') };
  });
  const activities = vocabulary.activities.map(({ about, signs, pattern }): Implication => {
    const phrase = pattern === undefined ? undefined : new RegExp(pattern).exec(text)?.[0].trim();
    const causes = words.filter((word) => holds(about, word) || holds(signs, word));
    return { kind: 'activity', causes: phrase ? [...causes, phrase] : causes, words: about.split(' ') };
  });
  return [...synonyms, ...activities].filter(({ causes }) => causes.length > 0);
}
