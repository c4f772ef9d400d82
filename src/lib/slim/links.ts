import path from 'node:path';
import type { MarkdownDocument } from '../text/markdown.js';

const DEFINITION = /^ {0,3}\[([^\]]+)\]:/;
/** A code span, which is skipped, or what leads up to a destination followed by that destination. */
const DESTINATION =
  /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|(\]\([ \t]*<|^ {0,3}\[[^\]^]+\]:[ \t]*<)([^<>]+)(?=>)|(\]\([ \t]*|^ {0,3}\[[^\]^]+\]:[ \t]*(?=\S+(?:\s+["'(].*)?\s*$)|<\w[^<>]*\s(?:href|src)=["'])((?:[^\s()<>"']|\([^\s()]*\))+)/g;
const NOT_RELATIVE = /^([a-z][a-z\d+.-]*:|[/\\~?${])/i;
const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})(.*)$/;

export function isLinkDefinitions(text: string): boolean {
  return DEFINITION.test(text) && text.split('\n').every((line) => DEFINITION.test(line) || /^\s/.test(line));
}

/** The labels that a run of link definitions defines, as they are written where they are used. */
export function definedLabels(text: string): string[] {
  return text
    .split('\n')
    .flatMap((line) => DEFINITION.exec(line)?.[1]?.toLowerCase() ?? [])
    .map((label) => `[${label}]`);
}

/** The numbers of the lines that are code, where a link is only text. */
export function codeLines({ lines, sections }: MarkdownDocument): Set<number> {
  const code = new Set<number>();
  for (const { kind, from, to } of sections.flatMap(({ blocks }) => blocks)) {
    let fence: string | undefined;
    for (let line = from; line <= to; line++) {
      const [, marks, rest = ''] = FENCE.exec(lines[line - 1] ?? '') ?? [];
      if (kind === 'code' || fence || marks) code.add(line);
      if (fence === undefined) fence = marks;
      else if (marks?.startsWith(fence) && rest.trim() === '') fence = undefined;
    }
  }
  return code;
}

/** Passes each relative destination in a line through `change`, as a path (empty for this file) and a `#fragment`. */
export function changeLinks(line: string, change: (file: string, fragment: string) => string): string {
  if (!/\][(:]|(?:href|src)=/.test(line)) return line;
  return line.replace(DESTINATION, (match, _ticks, angleLead, angleTarget, plainLead, plainTarget) => {
    const target: string | undefined = angleTarget ?? plainTarget;
    if (target === undefined || NOT_RELATIVE.test(target)) return match;
    const cut = target.includes('#') ? target.indexOf('#') : target.length;
    return (angleLead ?? plainLead) + change(target.slice(0, cut), target.slice(cut));
  });
}

/** A path from the project's root, as a link in `from` must spell it. */
export function linkTo(target: string, from: string): string {
  const [start, end] = [path.posix.dirname(from).split('/'), target.split('/')];
  if (start[0] === '.') start.shift();
  while (start.length > 0 && start[0] === end[0]) for (const parts of [start, end]) parts.shift();
  return [...start.map(() => '..'), ...end].join('/') || '.';
}

/** Links cannot hold these, and a file's own path may. */
export function escapePath(file: string): string {
  return file.replace(/[ ()#]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);
}

/** What a link written in `from` must become in `to`, to lead to the same file. */
export function rebase(link: string, from: string, to: string): string {
  return linkTo(path.posix.join(path.posix.dirname(escapePath(from)), link), escapePath(to));
}

/** The fragment that GitHub gives each heading, in order: repeats are numbered. */
export function anchorsOf(titles: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return titles.map((title) => {
    const plain = title.replace(/\]\([^()]*\)/g, '').toLowerCase();
    const anchor = plain.replace(/[^\p{L}\p{M}\p{N}_ -]/gu, '').replaceAll(' ', '-');
    const repeats = seen.get(anchor) ?? 0;
    seen.set(anchor, repeats + 1);
    return repeats === 0 ? `#${anchor}` : `#${anchor}-${repeats}`;
  });
}
