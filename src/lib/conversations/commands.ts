// Names a shell line by what gave its output. Arguments may hold secrets, so only the files that it printed are kept.
import path from 'node:path';
import { programOf, runBy, splitLine } from '../text/shell-line.js';

/** A program such as `npm test`, or the files that the line only printed. */
export type CommandName = { program: string } | { files: string[] };

const MAX_LINE_CHARACTERS = 500;
/** Programs whose first argument is a verb of theirs, and so nothing private. */
const WITH_VERBS =
  /^(git|gh|npm|npx|pnpm|yarn|bun|deno|cargo|go|make|just|mise|uv|pip|poetry|docker|kubectl|terraform|dotnet|mvn|gradlew?|bundle|thrift)$/;
/** What prepares or labels the real command, and prints next to nothing. */
const QUIET =
  /^(cd|pushd|popd|export|unset|source|\.|eval|set|for|case|done|fi|esac|echo|printf|pwd|true|test|\[\[?|sleep|mkdir|touch|rm|cp|mv|chmod|nvm|git add)$/;
/** What is run for a glance, ahead of a command with more to say. */
const BRIEF = /^(git (status|branch|fetch|remote|rev-parse|checkout|switch|stash)|ls|wc|which|date|gofmt)$/;
const FILTER = /^(grep|head|tail|sort|uniq|jq|awk|sed|cut|tr|xargs|tee|cat)$/;
const WRAPPER = /^(sudo|rtk|command|time|timeout|env|nohup|nice|(ba|z)?sh)$/;
const PRINTER = /^(cat|bat|nl|head|tail|sed|get-content)$/i;
const SUBSTITUTION = /\$\([^()]*\)|`[^`]*`/g;
/** A file as people name one: no variable or pattern, and not the value of an option. */
const FILE = /^(?![-+]|\d+$)[^$*?{}]*\p{L}[^$*?{}]*$/u;

/** Most lines begin with the program's plain words, which spares splitting them. */
const PLAIN_OPENING = /^(?:cd [\w./~-]+ && )?([\w./-]+(?: [\w./:-]+){0,5})(?= |$)/;
const UNNAMED = /^(other|git|if|while|until|function)$/;

/** One command, with no quotes but those around a plain word. */
const SIMPLE_LINE = /^[a-z]+( ([\w./,:-]+|'[\w./,:-]+')){0,20}$/;
const wordsOf = (line: string): string[] => line.replaceAll("'", '').split(' ');

function nameOf([first = '', ...rest]: readonly string[]): string {
  const program = programOf(first);
  if (!/^[\w.+[-]{1,40}$/.test(program)) return 'other';
  const [verb = '', script = ''] = program === 'git' ? afterGitOptions(rest) : rest;
  const isPlain = (word: string): boolean => /^[a-z][a-z\d:-]{0,23}$/.test(word);
  if (!WITH_VERBS.test(program) || !isPlain(verb)) return program;
  return verb === 'run' && isPlain(script) ? `${program} run ${script}` : `${program} ${verb}`;
}

function afterGitOptions(words: readonly string[]): readonly string[] {
  if (/^-[Cc]$/.test(words[0] ?? '')) return afterGitOptions(words.slice(2));
  return words[0]?.startsWith('--') ? afterGitOptions(words.slice(1)) : words;
}

function filesPrintedBy([first = '', ...words]: readonly string[]): string[] {
  const program = programOf(first);
  if (!PRINTER.test(program)) return [];
  if (program !== 'sed') return words.filter((word) => FILE.test(word));
  const [option, , ...files] = words;
  return option === '-n' ? files.filter((word) => FILE.test(word) && word !== words[1]) : [];
}

/** Each command of the line, as the program that a wrapper or a shell runs. */
function commandsOf(line: string): string[][] {
  return splitLine(line.slice(0, MAX_LINE_CHARACTERS).replace(SUBSTITUTION, '$$_')).flatMap((words) => {
    if (!WRAPPER.test(programOf(words[0] ?? ''))) return [words];
    const inner = runBy(words);
    // A script that is sourced is not a program that runs.
    const isSourced = (index: number): boolean => /^(source|\.)$/.test(inner[index - 1]?.[0] ?? '');
    const run = inner.filter(([first = ''], index) => !WRAPPER.test(programOf(first)) && !isSourced(index));
    return run.length > 0 ? run : [words];
  });
}

/** `npm test` for `cd app && CI=1 npm test -- a.js`. */
export function nameCommand(line: string): CommandName {
  const opening = PLAIN_OPENING.exec(line)?.[1]?.split(' ') ?? [];
  const program = nameOf(opening);
  if (![QUIET, BRIEF, WRAPPER, PRINTER, UNNAMED].some((kind) => kind.test(program))) return { program };
  const commands = SIMPLE_LINE.test(line) && !WRAPPER.test(program) ? [wordsOf(line)] : commandsOf(line);
  const printing = commands.filter((words) => !QUIET.test(nameOf(words)));
  const isMain = (words: string[]): boolean =>
    !BRIEF.test(nameOf(words)) && (!FILTER.test(nameOf(words)) || filesPrintedBy(words).length > 0);
  const [first = commands.at(-1) ?? []] = printing;
  const main = (BRIEF.test(nameOf(first)) && printing.find(isMain)) || first;
  if (filesPrintedBy(main).length === 0) return { program: nameOf(main) };
  let folder = '.';
  const files = commands.flatMap((words) => {
    const within = (name: string): string =>
      path.isAbsolute(name) || name[0] === '~' ? name : path.join(folder, name);
    if (words[0] === 'cd' && words[1]) folder = within(words[1]);
    return filesPrintedBy(words).map(within);
  });
  return { files: [...new Set(files)] };
}
