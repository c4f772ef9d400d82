// The fenced code and the comments of a Markdown text. Hooks cannot afford the parser, so everything asks here, and a
// test holds this to the parser's reading.

/** Lines counted from 1, both ends included. */
export interface LineRange {
  from: number;
  to: number;
}

export interface Fence extends LineRange {
  /** The line that would close it. */
  closer: string;
  /** Otherwise it ends with its list item, its quote or the text. */
  isClosed: boolean;
}

export interface Literals {
  fences: Fence[];
  /** Those that start a line. One that is never closed is only text. */
  comments: LineRange[];
}

/** What each line of a quote or a list item starts with: `>`, or the item's indent. */
type Margin = string;

const MAX_DEPTH = 20;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)])(?: {1,4}(?! )| )/;
const FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})/;
const COMMENT = /^ *<!--/;
/** Headings, rules and indented code: a line below one starts afresh. */
const NO_PARAGRAPH = /^(?: {4}|\s*$| *(?:#{1,6}(?: |$)|[-*_= ]+$))/;

export function linesIn({ from, to }: LineRange): number[] {
  return Array.from({ length: Math.max(0, to - from + 1) }, (_, at) => from + at);
}

/** The line without the margins that it goes on with, and how many those are. */
function continued(line: string, margins: readonly Margin[]): { rest: string; depth: number } {
  let rest = line.replace(/^[\s>]*\t/, (start) => start.replace(/ {0,3}\t/g, '    '));
  for (const [depth, margin] of margins.entries()) {
    const start = margin === '>' ? QUOTE.exec(rest)?.[0] : margin;
    if (!start || !(rest.startsWith(start) || rest.trim() === '')) return { rest, depth };
    rest = rest.slice(start.length);
  }
  return { rest, depth: margins.length };
}

/** The quotes and items that a line opens, and what follows their marks. */
function opened(line: string): { text: string; added: Margin[] } {
  const added: Margin[] = [];
  let text = line;
  while (added.length < MAX_DEPTH) {
    const mark = (QUOTE.exec(text) ?? ITEM.exec(text))?.[0];
    if (!mark) break;
    added.push(mark.includes('>') ? '>' : ' '.repeat(mark.length));
    text = text.slice(mark.length);
  }
  return { text, added };
}

function fenceFrom(lines: readonly string[], { from, to }: LineRange, margins: Margin[], marks: string): Fence {
  const closer = margins.map((margin) => (margin === '>' ? '> ' : margin)).join('') + marks;
  for (let line = from + 1; line <= to; line++) {
    const { rest, depth } = continued(lines[line - 1] ?? '', margins);
    if (depth < margins.length) return { from, to: line - 1, closer, isClosed: false };
    const [whole, indent = '', closing] = FENCE.exec(rest) ?? [];
    if (indent.length < 4 && closing?.startsWith(marks) && whole === rest.trimEnd())
      return { from, to: line, closer, isClosed: true };
  }
  return { from, to, closer, isClosed: false };
}

/** @param range where to look, if not everywhere. It must start with a block. */
export function findLiterals(lines: readonly string[], range: LineRange = { from: 1, to: lines.length }): Literals {
  const found: Literals = { fences: [], comments: [] };
  const lastClose = range.from + lines.slice(range.from - 1, range.to).findLastIndex((line) => line.includes('-->'));
  let margins: Margin[] = [];
  let isParagraph = false;
  for (let line = range.from; line <= range.to; line++) {
    const { rest, depth } = continued(lines[line - 1] ?? '', margins);
    const { text, added } = opened(rest);
    const [, indent = '', marks] = FENCE.exec(text) ?? [];
    const isComment = COMMENT.test(text) && line <= lastClose;
    const isText = !marks && !isComment && !NO_PARAGRAPH.test(text);
    // A paragraph may go on without its margins.
    if (isParagraph && isText && added.length === 0) continue;
    isParagraph = isText;
    margins = [...margins.slice(0, depth), ...added].slice(0, MAX_DEPTH);

    const from = line;
    if (marks) {
      // To the parser a fence that is indented too far is plain code. Its writer meant a fence, and either is literal.
      const within = indent.length < 4 ? margins : [...margins, indent];
      const fence = fenceFrom(lines, { from, to: range.to }, within, marks);
      found.fences.push(fence);
      line = fence.to;
    } else if (isComment) {
      while (!lines[line - 1]?.includes('-->')) line++;
      found.comments.push({ from, to: line });
    }
  }
  return found;
}

export const withLinesEmptied = (lines: readonly string[], ranges: readonly LineRange[]): string[] => {
  const emptied = new Set(ranges.flatMap(linesIn));
  return lines.map((line, at) => (emptied.has(at + 1) ? '' : line));
};

/** With the lines of fenced code left empty, so that the others keep their numbers. */
export function withoutFences(text: string): string {
  if (!/```|~~~/.test(text)) return text;
  const lines = text.split('\n');
  return withLinesEmptied(lines, findLiterals(lines).fences).join('\n');
}
