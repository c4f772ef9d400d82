// The commands that a shell line runs. It serves a reminder, so it reads what agents write and not every disguise.
import parse from 'shell-quote/parse.js';

/** Past this a line is a script or data, and only its start is read. */
const MAX_CHARACTERS = 20_000;
const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*(['"]?)(\w[\w-]*)\1(.*)\n(?:[\s\S]*?\n)??[ \t]*\2[ \t]*(?=\n|$)/g;
/** The library knows one line only, so line ends and comments outside quotes are settled first. */
const LINE_PARTS = /\\\n|\\.|'[^']*'|"(?:\\[\s\S]|[^"\\])*"|(?<=^|\s)#.*|[\n`#]/g;
const PLAIN_PARTS: Record<string, string> = { '\\\n': ' ', '\n': ' ; ', '`': ' ; ', '#': '\\#' };
const REDIRECTION = /^&?[<>](?!\()/;
const ASSIGNMENT = /^\w+\+?=/;
const KEYWORD = /^([{!]|if|then|else|elif|do|while|until)$/;
const SHELL = /^((ba|z|da)?sh|pwsh|powershell)$/;
/** What stands before the command that it runs. */
const RUNNER =
  /^(sudo|rtk( proxy)?|command(?! -[vV])|env|time|timeout|nohup|nice|exec|xargs|npx|bunx|uvx|source|\.|(ba|z)?sh|(npm|pnpm|yarn|bundle) (exec|dlx)|pnpm|yarn|bun|(uv|poetry|pipenv) run|python[\d.]* -m)(?= )/;
/** A runner's options whose value is the next word. */
const WITH_VALUE = /^(-[ugCI]|--(with|from|package|python|project|directory|dir|cwd|filter|group|extra|user))$/;
const SUBSTITUTION = /(?<!\\)\$\(([^()]*)\)/g;

/** Without its folder, its ending, and the version that `npx` may be given. */
export const programOf = (word: string): string => word.replace(/^.*[\\/]|\.(exe|cmd|bat)$|(?<=\w)@[\w.^~-]+$/gi, '');

/** The words of each command, as written. With `keepsTargets`, a redirection gives `>` and its file. */
export function splitLine(line: string, keepsTargets = false): string[][] {
  // The library takes all within double quotes for one word, though the shell runs what is substituted there.
  const substituted: string[] = [];
  const plain = (part: string): string => {
    if (part.startsWith('"')) substituted.push(...[...part.matchAll(SUBSTITUTION)].map(([, inner]) => ` ; ${inner}`));
    return PLAIN_PARTS[part] ?? (part.startsWith('#') ? '' : part);
  };
  const oneLine = line
    .slice(0, MAX_CHARACTERS)
    .replaceAll('\r\n', '\n')
    .replace(HERE_DOCUMENT, '$3')
    .replace(LINE_PARTS, plain);
  const commands: string[][] = [[]];
  let isTarget = false;
  for (const entry of entriesOf(oneLine + substituted.join(''))) {
    const word = typeof entry === 'string' ? entry : 'pattern' in entry ? entry.pattern : undefined;
    const operator = typeof entry === 'object' && word === undefined && 'op' in entry ? entry.op : '';
    if (word !== undefined && isTarget) commands.at(-1)?.push(...(keepsTargets ? ['>', word] : []));
    else if (word !== undefined) commands.at(-1)?.push(word);
    isTarget = REDIRECTION.test(operator);
    if (operator && !isTarget) commands.push([]);
  }
  return commands
    .map((words) => from(words, (word) => !ASSIGNMENT.test(word) && !KEYWORD.test(word)))
    .filter((words) => words.length > 0);
}

function entriesOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(line, (name) => `$${name}`);
  } catch {
    // The shell will refuse it too.
    return [];
  }
}

function from(words: readonly string[], isStart: (word: string, at: number) => boolean): string[] {
  const start = words.findIndex(isStart);
  return start < 0 ? [] : words.slice(start);
}

function withInner(words: string[], depth: number, keepsTargets: boolean): string[][] {
  const [first = '', ...rest] = words;
  if (words.length === 0 || depth === 0) return [];
  const scriptAt = SHELL.test(programOf(first)) ? rest.findIndex((word) => /^-([a-z]*c|command)$/i.test(word)) : -1;
  const runner = RUNNER.exec([programOf(first), ...rest.slice(0, 2)].join(' '))?.[0];
  const afterRunner = runner ? words.slice(runner.split(' ').length) : [];
  const isProgram = (word: string, at: number): boolean =>
    !/^[-\d]|^\w+=/.test(word) && !WITH_VALUE.test(afterRunner[at - 1] ?? '');
  const inner = scriptAt >= 0 ? splitLine(rest[scriptAt + 1] ?? '', keepsTargets) : [from(afterRunner, isProgram)];
  return [words, ...inner.flatMap((one) => withInner(one, depth - 1, keepsTargets))];
}

/** The command, and those that `sudo`, `npx`, `bash -c` and the like run in turn. */
export const runBy = (words: string[], keepsTargets = false): string[][] => withInner(words, 4, keepsTargets);

export function commandsIn(line: string, keepsTargets = false): string[][] {
  return splitLine(line, keepsTargets).flatMap((words) => runBy(words, keepsTargets));
}
