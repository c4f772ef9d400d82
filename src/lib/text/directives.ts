// The grammar of Thrift's comments, such as `<!-- thrift:before git push -->`. One may be wrapped over several lines.
import { findLiterals, type LineRange } from './literals.js';

export interface Directive {
  name: string;
  words: string;
}

/** With the lines that it stands on, which hold nothing but comments. */
export type PlacedDirective = Directive & LineRange;

/** It takes in no later comment, so one that lacks its end cannot swallow the text below. */
const WORDS = '(?:(?!<!--|-->)[^])*';
const DIRECTIVE = new RegExp(`<!--\\s*thrift:([a-z]+(?:-[a-z]+)*):?(${WORDS})-->`, 'gi');
const ONLY_COMMENTS = new RegExp(`^ {0,3}(?=<!--\\s*thrift:)(?:<!--${WORDS}-->\\s*)+$`, 'i');
/** Past this, a comment is no one's steering. */
const MAX_CHARACTERS = 100_000;

/** Wherever they stand, in examples too. */
export function directivesAnywhere(text: string): Directive[] {
  return [...text.matchAll(DIRECTIVE)].map(([, name = '', words = '']) => ({
    name: name.toLowerCase(),
    words: words
      .split(/[\r\n]+/)
      .map((line) => line.trim())
      .join(' ')
      .trim(),
  }));
}

/** Those of a line or block. None if it holds anything but comments. */
export const directivesOf = (block: string): Directive[] =>
  block.length <= MAX_CHARACTERS && ONLY_COMMENTS.test(block) ? directivesAnywhere(block) : [];

function directivesWithin(lines: readonly string[], comments: readonly LineRange[]): PlacedDirective[] {
  return comments.flatMap(({ from, to }) => {
    // The comment that is closed here may not be the one that was opened.
    const block = lines.slice(from - 1, to);
    const start = block.findLastIndex((line) => /^\s*<!--/.test(line));
    const own = directivesOf(block.slice(start).join('\n'));
    return own.map((directive) => ({ ...directive, from: from + start, to }));
  });
}

/** The comments that count: those on lines of their own, outside code. */
export function findDirectives(lines: readonly string[]): PlacedDirective[] {
  const { fences, comments } = findLiterals(lines);
  const found = directivesWithin(lines, comments);
  // A fence that is never closed must not hide what slim wrote at the end of a topic.
  const open = fences.find(({ isClosed, to }) => !isClosed && to === lines.length);
  const from = open ? lines.findLastIndex((line) => directivesOf(line)[0]?.name === 'place') + 1 : 0;
  if (!open || from <= open.from) return found;
  return [...found, ...directivesWithin(lines, findLiterals(lines, { from, to: lines.length }).comments)];
}

/** Without the blank line that each would leave beside another. */
export function withoutDirectives(text: string, directives?: readonly LineRange[]): string {
  const lines = text.split('\n');
  const kept: string[] = [];
  let next = 1;
  for (const { from, to } of directives ?? (/thrift:/i.test(text) ? findDirectives(lines) : [])) {
    for (const line of lines.slice(next - 1, from - 1)) kept.push(line);
    next = lines[to] === '' && kept.at(-1) === '' ? to + 2 : to + 1;
  }
  return [...kept, ...lines.slice(next - 1)].join('\n');
}
