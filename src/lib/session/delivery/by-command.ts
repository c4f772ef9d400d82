import { programOf, splitLine } from '../../text/shell-line.js';
import type { Topic } from './topic.js';
import { wrappedBy } from './wrapped-commands.js';

export interface CommandMatch {
  /** The topic's entry, and the command of the line that it fits. */
  before: string;
  command: string;
}

const SCRIPT_RUNNER = /^(npm|pnpm|yarn|bun)$/;
/** They take several targets, in any order. */
const TASK_RUNNER = /^(make|just|rake|gradlew?|mvnw?)$/;
const isOption = (word: string): boolean => word.startsWith('-');

function argumentsOf([program = '', ...rest]: readonly string[]): string[] {
  const runAt = SCRIPT_RUNNER.test(programOf(program)) ? rest.indexOf('run') : -1;
  return rest.filter((_, at) => at !== runAt).flatMap((word) => (/^--[^=]+=/.test(word) ? splitOption(word) : word));
}

const splitOption = (word: string): string[] => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)];

function isWord(wanted: string, word: string): boolean {
  return wanted.endsWith('*') ? word.startsWith(wanted.slice(0, -1)) : wanted === word.replace(/^\.\//, '');
}

/** `-rf` is in `-fr` and in `-r -f`, and `-f` in all three. */
function isAmong(wanted: string, given: readonly string[]): boolean {
  if (!/^-[a-z]{1,3}$/i.test(wanted)) return given.some((word) => isWord(wanted, word));
  const letters = given.filter((word) => /^-[a-z]{1,4}$/i.test(word)).join('');
  return [...wanted].every((letter) => letters.includes(letter));
}

const mayTakeValue = (word = ''): boolean => isOption(word) && !word.startsWith('--no-');

/**
 * The entry's leading words must lead the command too, though options may stand between them: `git push` fits
 * `git -C app push`, and not `git stash push`. From its first option on, its words may stand anywhere.
 */
function fits(entry: readonly string[], command: readonly string[]): boolean {
  if (programOf(entry[0] ?? '') !== programOf(command[0] ?? '')) return false;
  const [wanted, given] = [argumentsOf(entry).map((word) => word.replace(/^\.\//, '')), argumentsOf(command)];
  if (TASK_RUNNER.test(programOf(command[0] ?? ''))) return wanted.every((one) => isAmong(one, given));
  const leading = wanted.some(isOption) ? wanted.slice(0, wanted.findIndex(isOption)) : wanted;
  let found = 0;
  for (const [at, word] of given.entries()) {
    if (found === leading.length) break;
    if (isWord(leading[found] as string, word)) found++;
    else if (!isOption(word) && !mayTakeValue(given[at - 1])) return false;
  }
  return found === leading.length && wanted.slice(found).every((one) => isAmong(one, given));
}

const asksForHelp = (words: readonly string[]): boolean =>
  words.includes('--help') || words.includes('-help') || words.at(-1) === '-h';

function commandFitting(entry: readonly string[], command: string[]): string[] | undefined {
  if (asksForHelp(command) && !asksForHelp(entry)) return undefined;
  if (fits(entry, command)) return command;
  if (!command.slice(1).some((word) => word.includes(programOf(entry[0] ?? '')))) return undefined;
  // A lone word, such as `pytest`, is too often only an argument.
  const wrapped = wrappedBy(command).filter(({ isAnnounced }) => isAnnounced || entry.length > 1);
  return wrapped.find(({ words }) => fits(entry, words) && (!asksForHelp(words) || asksForHelp(entry)))?.words;
}

/** Whether the line has a word of the entry's, which takes no parser. The tool hook's gate asks this first. */
export function mayRun(entry: string, line: string): boolean {
  const lettersOf = (text: string): string => text.replace(/["'\\]/g, '');
  const words = [entry, lettersOf(entry)].flatMap((text) => text.match(/[\w-]+/g) ?? []);
  const letters = lettersOf(line);
  return words.length === 0 || words.some((word) => letters.includes(word));
}

/** @param commands as `commandsIn` gives them. */
export function matchCommands(
  { before = [] }: Pick<Topic, 'before'>,
  commands: readonly string[][],
): CommandMatch | undefined {
  for (const entry of before) {
    const words = splitLine(entry).at(-1);
    for (const candidate of commands) {
      const command = words && commandFitting(words, candidate);
      if (command) return { before: entry, command: command.join(' ') };
    }
  }
  return undefined;
}
