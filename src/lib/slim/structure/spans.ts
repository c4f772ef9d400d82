// Runs of lines that open and close: code, tables, comments, tags and the blocks that other tools keep up.
import { findLiterals } from '../../text/literals.js';
import { type LineRange, linesIn, type MarkdownDocument, textOf } from '../../text/markdown.js';

export interface Element extends LineRange {
  name: string;
}

export interface Spans {
  fences: LineRange[];
  /** The numbers of the lines of code, where a link or a tag is only text. */
  codeLines: ReadonlySet<number>;
  tables: LineRange[];
  comments: LineRange[];
  elements: Element[];
  /** Between two comments that another tool wrote, and will rewrite. */
  toolBlocks: LineRange[];
  /** The same, but marked by a tag that slim knows as a tool's. */
  toolElements: LineRange[];
  /** Link definitions and footnotes, which serve the whole file. */
  definitions: LineRange[];
}

const DELIMITER_ROW = /^[\s>]*(?=.*\|)(?=.*-)[\s|:-]+$/;
const TAG = /<(\/?)([A-Za-z][\w:.-]*)(?:\s[^<>]*)?(?<!\/)>/g;
const TOOL_TAG = /^(laravel-boost-guidelines|claude-mem-context|skills_system)$/;
const COMMENT_MARKER = /<!--(?!\s*thrift:)(.*?)(?:-->|$)/g;
const OTHER_MARKER = /^\s*(?:\[\/\/\]: # (.*)|#+ ((?:BEGIN|END|>>>|<<<) .*))\s*$/;
const OPENS = /^(begins?|starts?|open|region)$/;
const CLOSES = /^(ends?|stop|close|endregion)$/;
const MAX_MARKER_CHARACTERS = 300;
const DEFINITION = /^ {0,3}\[([^\]]+)\]:/;

export const withoutCodeSpans = (line: string): string => line.replace(/(`+)[^`]+\1/g, '');
export const definedLabel = (line: string): string | undefined => DEFINITION.exec(line)?.[1]?.toLowerCase();

function findTables(prose: readonly string[]): LineRange[] {
  const tables: LineRange[] = [];
  for (let at = 1; at < prose.length; at++) {
    if (!DELIMITER_ROW.test(prose[at] ?? '') || !prose[at - 1]?.includes('|')) continue;
    const from = at;
    while (prose[at + 1]?.includes('|')) at++;
    tables.push({ from, to: at + 1 });
  }
  return tables;
}

/** A tag that is never closed is a placeholder, such as `<name>`. */
function findElements(prose: readonly string[]): Element[] {
  const opened = new Map<string, number[]>();
  const elements: Element[] = [];
  for (const [at, line] of prose.entries()) {
    for (const [, closes, tag = ''] of line.includes('<') ? withoutCodeSpans(line).matchAll(TAG) : []) {
      const name = tag.toLowerCase();
      const from = closes ? opened.get(name)?.pop() : undefined;
      if (!closes && !opened.get(name)?.push(at + 1)) opened.set(name, [at + 1]);
      if (from !== undefined && from <= at) elements.push({ name, from, to: at + 1 });
    }
  }
  return elements;
}

/** What may be a marker: each comment's first line of words, and the forms that tools use where comments would show. */
function markersIn(prose: readonly string[]): { text: string; at: number }[] {
  return prose.flatMap((line, at) => {
    const short = /^\s*<!--\s*$/.test(line) ? line + (prose[at + 1] ?? '') : line.slice(0, MAX_MARKER_CHARACTERS);
    const comments = short.includes('<!--') ? [...withoutCodeSpans(short).matchAll(COMMENT_MARKER)] : [];
    const other = OTHER_MARKER.exec(short)?.slice(1).join('');
    return (other ? [other] : comments.map(([, text = '']) => text)).map((text) => ({ text, at }));
  });
}

/** `BEGIN X` and `END X`, `x:start` and `x:end`, or `x` and `/x`. */
function findToolBlocks(prose: readonly string[]): LineRange[] {
  const blocks: LineRange[] = [];
  let openers: { line: number; name: string; saysSo: boolean }[] = [];
  for (const { text, at } of markersIn(prose)) {
    const spelled = text
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .replace('>>>', ' begin ')
      .replace('<<<', ' end ');
    const words = spelled.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const name = words.filter((word) => !OPENS.test(word) && !CLOSES.test(word)).join(' ');
    const opensAt = words.findIndex((word) => OPENS.test(word));
    const closesAt = /^\s*\//.test(text) ? 0 : words.findIndex((word) => CLOSES.test(word));
    if (closesAt < 0 || (opensAt >= 0 && opensAt < closesAt)) {
      if (words.length > 0) openers.push({ line: at + 1, name, saysSo: opensAt >= 0 });
      continue;
    }
    const namesakes = openers.filter((one) => name !== '' && one.name.startsWith(name));
    const opener = [namesakes, openers].map((some) => some.findLast(({ saysSo }) => saysSo));
    const from = (opener[0] ?? namesakes.at(-1) ?? opener[1])?.line;
    if (from === undefined) continue;
    blocks.push({ from, to: at + 1 });
    openers = openers.filter((one) => one.line < from);
  }
  return blocks;
}

function findDefinitions(document: MarkdownDocument): LineRange[] {
  const isDefinitions = (text: string): boolean =>
    DEFINITION.test(text) && text.split('\n').every((line) => DEFINITION.test(line) || /^\s/.test(line));
  return document.sections
    .flatMap(({ blocks }) => blocks)
    .filter((block) => block.kind === 'paragraph' && isDefinitions(textOf(document, block)));
}

export function findSpans(document: MarkdownDocument): Spans {
  const blocks = document.sections.flatMap((section) => section.blocks);
  const literals = blocks.map((block) => findLiterals(document.lines, block));
  const fences = literals.flatMap((found) => found.fences);
  const codeBlocks = blocks.filter(({ kind }) => kind === 'code');
  const codeLines = new Set([...fences, ...codeBlocks].flatMap(linesIn));
  const bodyFrom = document.frontMatter?.to ?? 0;
  const prose = document.lines.map((line, at) => (at < bodyFrom || codeLines.has(at + 1) ? '' : line));
  const elements = findElements(prose);
  return {
    fences,
    codeLines,
    tables: findTables(prose),
    comments: literals
      .flatMap((found) => found.comments)
      .filter(({ from }) => prose[from - 1]?.trimStart().startsWith('<!--')),
    elements,
    toolBlocks: findToolBlocks(prose),
    toolElements: elements.filter(({ name }) => TOOL_TAG.test(name)),
    definitions: findDefinitions(document),
  };
}

/** The lines that mark up the file as a whole, and so are about no heading above them. */
export function markupLines({ lines, spans }: MarkdownDocument & { spans: Spans }): Set<number> {
  const { comments, toolBlocks, toolElements, definitions, elements } = spans;
  const loneTags = elements
    .flatMap(({ from, to }) => [from, to])
    .filter((line) => /^\s*<[^<>]*>\s*$/.test(lines[line - 1] ?? ''));
  return new Set([...[comments, toolBlocks, toolElements, definitions].flat().flatMap(linesIn), ...loneTags]);
}
