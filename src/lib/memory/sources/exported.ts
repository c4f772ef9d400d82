// The Markdown that `thrift export` writes. A memory is a list item, closed by a comment with its other fields:
//
//   - Money is stored as integer cents.
//     <!-- thrift:memory {"id":"3f2a9c1e-…","tags":["billing"],"createdAt":1770640496000,"sum":"…"} -->
//
// Whatever else stands in the file is ordinary Markdown, and is left as it is.
import { isUsableId, parseJsonObject } from '../../base/values.js';
import { normaliseNewlines } from '../../text/encoding.js';
import { hashText } from '../../text/fingerprint.js';
import type { LineRange } from '../../text/markdown.js';

export const EXPORT_VERSION = 1;
export const EXPORT_HEADER = `<!-- thrift:export ${EXPORT_VERSION} -->`;

const HEADER = /^[ \t]*<!--[ \t]*thrift:export[ \t]+(\d+)[ \t]*-->/im;
const MARKER = /^[ \t]*<!--[ \t]*thrift:memory[ \t](.*)$/i;
const ANY_MARKER = /^[ \t]*<!--[ \t]*thrift:memory[ \t]+\{"id":/im;
const SUM_LENGTH = 6;
const ITEM = /^[-*+][ \t]/;
/** A line of text that looks like one of the comments gets one more backslash. */
const LOOKALIKE = /^([ \t]*)(\\*<!--[ \t]*thrift:(?:memory|export))/i;
const ESCAPED = /^([ \t]*)\\(\\*<!--[ \t]*thrift:(?:memory|export))/i;
const CONFLICT_LINE = /^(?:(<{7}|\|{7}|>{7})(?: |$)|(={7})$)/;

export type Fields = Record<string, unknown> & { id: string };

export interface Copy extends LineRange {
  text: string;
  fields: Fields;
}

export interface NumberedLine {
  number: number;
  text: string;
}

export interface ExportedFile {
  version: number;
  /** In file order, each id once. */
  copies: Copy[];
  /** Other texts under one of those ids: the other side of a merge conflict, or an item that was copied and changed. */
  rivals: Copy[];
  /** The lines that belong to no memory. */
  otherLines: NumberedLine[];
  /** The numbers of comments that could not be read. They are among the other lines. */
  damagedLines: number[];
}

export const changedAt = ({ updatedAt, createdAt }: Fields): number => Number(updatedAt ?? createdAt) || 0;

/** Written beside a text, so that a later edit shows. A formatter's line breaks do not change it. */
export const sumOf = (text: string): string => hashText(text.trim().replace(/\s+/g, ' ')).slice(-SUM_LENGTH);

export const isAsExported = ({ text, fields }: Pick<Copy, 'text' | 'fields'>): boolean => fields.sum === sumOf(text);

/** Logged as a deletion beside a forgotten id that is a teammate's, so that exporting leaves it in the file. */
export const teammateMark = (id: string): string => `teammate:${id}`;

export function formatItem(text: string): string[] {
  const lines = normaliseNewlines(text).trim().split('\n');
  return lines.map((line, at) => line && `${at === 0 ? '-' : ' '} ${line.replace(LOOKALIKE, '$1\\$2')}`);
}

export function formatComment(name: string, value: unknown): string {
  const json = JSON.stringify(value).replace(
    /[<>\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `<!-- thrift:${name} ${json} -->`;
}

export function formatCopy(text: string, fields: Fields): string[] {
  return [...formatItem(text), `  ${formatComment('memory', fields)}`];
}

/** The file as each side of an unresolved git merge had it. Without a conflict, the file itself. */
function sidesOf(text: string): NumberedLine[][] {
  const lines = text.split('\n').map((line, at) => ({ number: at + 1, text: line }));
  if (!/^<{7}(?: |$)/m.test(text)) return [lines];
  const sides: [NumberedLine[], NumberedLine[]] = [[], []];
  let region = '>';
  for (const line of lines) {
    const sign = CONFLICT_LINE.exec(line.text)?.[0].charAt(0);
    if (sign && (sign === '<' || region !== '>')) region = sign;
    else if (region === '>') for (const side of sides) side.push(line);
    else if (region !== '|') sides[region === '<' ? 0 : 1].push(line);
  }
  return sides;
}

function copyOf(item: readonly NumberedLine[], marker: NumberedLine, json: string): Copy | undefined {
  const fields = parseJsonObject(json.trimEnd().replace(/-->$/, ''));
  const lines = item.map(({ text }, at) => (at === 0 ? text.slice(2) : text.replace(/^(?: {1,2}|\t)/, '')));
  const text = lines.map((line) => line.replace(ESCAPED, '$1$2')).join('\n');
  if (!item[0] || !isUsableId(fields?.id)) return undefined;
  return { from: item[0].number, to: marker.number, text: text.trim(), fields: fields as Fields };
}

/** The latest stands for the memory. Another text is dropped only if it is a store's earlier one, unedited. */
function settle(versions: readonly Copy[]): { copy: Copy; rivals: Copy[] } {
  const [copy, ...others] = versions.toSorted(
    (a, b) => changedAt(b.fields) - changedAt(a.fields) || Number(isAsExported(b)) - Number(isAsExported(a)),
  ) as [Copy, ...Copy[]];
  if (others.length === 0) return { copy, rivals: [] };
  const sums = new Set([sumOf(copy.text)]);
  const isOutdated = (other: Copy): boolean => isAsExported(other) && changedAt(other.fields) < changedAt(copy.fields);
  const isNew = ({ text }: Copy): boolean => text !== '' && !sums.has(sumOf(text)) && !!sums.add(sumOf(text));
  return { copy, rivals: others.filter((other) => !isOutdated(other) && isNew(other)) };
}

/** Undefined unless `text` is an export. `text` must have `\n` line ends. */
export function parseExported(text: string): ExportedFile | undefined {
  const version = HEADER.exec(text.slice(0, 1000))?.[1];
  if (version === undefined && !ANY_MARKER.test(text)) return undefined;
  const versions = new Map<string, Copy[]>();
  const others = new Set<NumberedLine>();
  const owned = new Set<NumberedLine>();
  const damaged = new Set<number>();

  for (const lines of sidesOf(text)) {
    let itemStart = -1;
    for (const [at, line] of lines.entries()) {
      others.add(line);
      if (ITEM.test(line.text)) itemStart = at;
      const json = MARKER.exec(line.text)?.[1];
      if (json === undefined) continue;
      const item = itemStart < 0 ? [] : lines.slice(itemStart, at);
      const copy = copyOf(item, line, json);
      itemStart = -1;
      if (!copy) damaged.add(line.number);
      else {
        for (const part of [...item, line]) owned.add(part);
        if (!versions.get(copy.fields.id)?.push(copy)) versions.set(copy.fields.id, [copy]);
      }
    }
  }
  const settled = [...versions.values()].map(settle);
  return {
    version: Number(version ?? EXPORT_VERSION),
    copies: settled.map(({ copy }) => copy).sort((a, b) => a.from - b.from),
    rivals: settled.flatMap(({ rivals }) => rivals),
    otherLines: [...others].filter((line) => !owned.has(line)).sort((a, b) => a.number - b.number),
    damagedLines: [...damaged],
  };
}

/** What was written by hand, on its own line numbers. */
export function handWrittenText({ otherLines }: ExportedFile): string {
  const lines = Array<string>(otherLines.at(-1)?.number ?? 0).fill('');
  for (const { number, text } of otherLines) if (!MARKER.test(text)) lines[number - 1] = text;
  return lines.join('\n');
}
