// A record of format version 1 says where each line came from, so that edits are found by comparison.
import { createHash } from 'node:crypto';
import { isCount, isObject } from '../../base/values.js';
import { MAX_SOURCE_BYTES } from '../../disk/files.js';
import { type DecodedText, encodeText, type TextForm } from '../../text/encoding.js';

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
  /** After `#` for a heading, and `:` for any other line. */
  fingerprint: string;
}

const PART = /^[\d#:a-f ]*$/;
const ENCODINGS = ['utf-8', 'utf-16le', 'utf-16be', 'windows-1252'];
const NEWLINES = ['\n', '\r\n', '\r'];

export function fingerprintOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

export function recordedLines(part: string): RecordedLine[] {
  return [...part.matchAll(/(?<!\d)(\d+)([#:][\da-f]+)/g)].map(([, origin, fingerprint = '']) => ({
    origin: Number(origin),
    fingerprint,
  }));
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
  const { form } = core;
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
