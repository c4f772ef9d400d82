import path from 'node:path';
import querystring from 'node:querystring';

/** A code span, which is skipped, or what leads up to a destination followed by that destination. */
const DESTINATION =
  /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|(\]\([ \t]*<|^ {0,3}\[[^\]^]+\]:[ \t]*<)([^<>]+)(?=>)|(\]\([ \t]*|^ {0,3}\[[^\]^]+\]:[ \t]*(?=\S+(?:\s+["'(].*)?\s*$)|<\w[^<>]*\s(?:href|src)=["'])((?:[^\s()<>"']|\([^\s()]*\))+)/g;
const NOT_RELATIVE = /^([a-z][a-z\d+.-]*:|[/\\~?${])/i;
const FROM_ROOT = /^\/(?!\/)/;

/** Passes each relative destination in a line through `change`, as a path (empty for this file) and a `#fragment`. */
export function changeLinks(
  line: string,
  change: (file: string, fragment: string) => string,
  { fromRoot = false } = {},
): string {
  if (!/\][(:]|(?:href|src)=/.test(line)) return line;
  return line.replace(DESTINATION, (match, _ticks, angleLead, angleTarget, plainLead, plainTarget) => {
    const target: string | undefined = angleTarget ?? plainTarget;
    if (target === undefined || (NOT_RELATIVE.test(target) && !(fromRoot && FROM_ROOT.test(target)))) return match;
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

export const decodePath = (link: string): string => querystring.unescape(link);

/** Where a link written in `from` leads, from the project's root and escaped like a link. */
export function destinationOf(link: string, from: string): string {
  return path.posix.join(path.posix.dirname(escapePath(from)), link);
}

/** What a link written in `from` must become in `to`, to lead to the same file. */
export function rebase(link: string, from: string, to: string): string {
  return linkTo(destinationOf(link, from), escapePath(to));
}

export const decodeFragment = (fragment: string): string => decodePath(fragment).toLowerCase();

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
