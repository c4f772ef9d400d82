// The record holds no copy of the file. It says where each line came from, so that edits are found by comparison.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { isCount, isObject } from '../base/values.js';
import { MAX_SOURCE_BYTES } from '../disk/files.js';
import { type DecodedText, encodeText, type TextForm } from '../text/encoding.js';
import { parseMarkdown } from '../text/markdown.js';
import { isBlank, type Part } from './layout.js';

type ByLine = Record<number, string>;

export interface Origins {
  form: TextForm;
  /** Counting the empty line after a final line end. */
  lineCount: number;
  /** For the core and then each topic: its lines that are not blank, each as its number and its fingerprint. */
  parts: string[];
  /** Lines that no part holds as they were: those with a changed link, and those of white space alone. */
  originals: ByLine;
  /** Line ends other than the file's usual one. */
  endings: ByLine;
  /** In base64, the lines that are not valid in the file's encoding. */
  bytes: ByLine;
}

export interface RecordedLine {
  origin: number;
  fingerprint: string;
}

const PART = /^[\d#:a-f ]*$/;
const ENCODINGS = ['utf-8', 'utf-16le', 'utf-16be', 'windows-1252'];
const NEWLINES = ['\n', '\r\n', '\r'];
const LINE_END = /\r\n?|\n/g;

/** Starts with `#` for a heading and `:` for any other line. */
export function fingerprintOf(text: string, isHeading: boolean): string {
  return (isHeading ? '#' : ':') + createHash('sha256').update(text).digest('hex').slice(0, 8);
}

export function recordedLines(part: string): RecordedLine[] {
  return [...part.matchAll(/(?<!\d)(\d+)([#:][\da-f]+)/g)].map(([, origin, fingerprint = '']) => ({
    origin: Number(origin),
    fingerprint,
  }));
}

function oddEndings(file: Buffer, form: TextForm): ByLine {
  const units = Buffer.from(file.subarray(0, file.length - (file.length % 2)));
  if (form.encoding === 'utf-16be') units.swap16();
  const raw = form.encoding.startsWith('utf-16') ? units.toString('utf16le') : file.toString('latin1');
  const endings = (raw.match(LINE_END) ?? []).map((ending, at) => [at + 1, ending]);
  return Object.fromEntries(endings.filter(([, ending]) => ending !== form.newline));
}

function invalidLines(file: Buffer, form: TextForm): ByLine {
  if (form.encoding !== 'utf-8' || isUtf8(file)) return {};
  const lines = file.toString('latin1', form.bom ? 3 : 0).split(LINE_END);
  const invalid = lines
    .map((line, at) => [at + 1, Buffer.from(line, 'latin1')] as const)
    .filter(([, line]) => !isUtf8(line));
  return Object.fromEntries(invalid.map(([number, line]) => [number, line.toString('base64')]));
}

export function recordOrigins(file: Buffer, { text, form }: DecodedText, parts: readonly Part[]): Origins {
  const lines = text.split('\n');
  const headings = new Set(parseMarkdown(text).sections.map(({ heading }) => heading?.from));
  const originals: ByLine = {};
  for (const [at, line] of lines.entries()) if (line !== '' && isBlank(line)) originals[at + 1] = line;
  for (const { origin, text: written } of parts.flatMap(({ placed }) => placed)) {
    const line = lines[origin - 1] ?? '';
    if (Buffer.from(written).toString() !== line) originals[origin] = line;
  }
  return {
    form,
    lineCount: lines.length,
    parts: parts.map(({ placed }) =>
      placed.map(({ origin, text: written }) => origin + fingerprintOf(written, headings.has(origin))).join(' '),
    ),
    originals,
    endings: oddEndings(file, form),
    bytes: invalidLines(file, form),
  };
}

function isByLine(value: unknown, isValid: (text: string) => boolean = () => true): boolean {
  return isObject(value) && Object.values(value).every((text) => typeof text === 'string' && isValid(text));
}

export function isOrigins(value: unknown, topicCount: number): value is Origins {
  if (!isObject(value) || !isObject(value.form) || !Array.isArray(value.parts)) return false;
  const { form, lineCount, parts } = value;
  const isForm = ENCODINGS.includes(String(form.encoding)) && NEWLINES.includes(String(form.newline));
  if (!isForm || !isCount(lineCount) || lineCount > MAX_SOURCE_BYTES + 1 || parts.length !== topicCount + 1)
    return false;
  const isPart = (part: unknown): boolean =>
    typeof part === 'string' && PART.test(part) && recordedLines(part).every(({ origin }) => origin <= lineCount);
  const isEnding = (text: string): boolean => NEWLINES.includes(text);
  return parts.every(isPart) && isByLine(value.originals) && isByLine(value.endings, isEnding) && isByLine(value.bytes);
}

export interface RestoredLine {
  text: string;
  /** Its number in the original, if it has not been changed. */
  origin?: number;
}

/** The oddities of the original apply only while the core is still saved as it was: git may have changed its line ends. */
export function encodeRestored(
  lines: readonly RestoredLine[],
  core: DecodedText,
  origins: Origins | undefined,
): Buffer {
  const text = lines.map((line) => line.text).join('\n');
  if (!origins) return encodeText(text, core.form);
  // Plain ASCII reads as UTF-8, whatever the file was before its accents moved out.
  const isAscii = core.form.encoding === 'utf-8' && !core.form.bom && !/[^\0-\x7f]/.test(core.text);
  const form =
    isAscii && origins.form.encoding === 'windows-1252' ? { ...core.form, encoding: origins.form.encoding } : core.form;
  const fits = form.encoding !== 'windows-1252' || encodeText(text, { ...form, newline: '\n' }).length === text.length;
  const bare: TextForm = { encoding: fits ? form.encoding : 'utf-8', bom: false, newline: '\n' };
  const endings = form.newline === origins.form.newline ? origins.endings : {};

  const pieces = lines.flatMap(({ text: line, origin = 0 }, at) => {
    const raw = Buffer.from(origins.bytes[origin] ?? '', 'base64');
    const body = bare.encoding === 'utf-8' && raw.toString() === line ? raw : encodeText(line, bare);
    return at === lines.length - 1 ? [body] : [body, encodeText(endings[origin] ?? form.newline, bare)];
  });
  return Buffer.concat([encodeText('', { ...bare, bom: form.bom }), ...pieces]);
}
