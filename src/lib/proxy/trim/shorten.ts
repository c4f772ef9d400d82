import { sum } from '../../base/values.js';
import { formatCount } from '../../text/display.js';
import { textTokens } from './measure.js';

/*
 * The outcome depends on the text and the limit alone, so every later turn repeats it. Changing a constant or a
 * word here edits the history of every conversation that is open during an upgrade, and costs it its cache.
 */

export const MIN_RESULT_TOKENS = 100;

const MARKER_TOKENS = 70;
const ERROR_SHARE = 0.2;
const MAX_CHARACTERS_PER_TOKEN = 8;
const ERROR_CONTEXT_CHARACTERS = 160;
const MAX_ERROR_MATCHES = 50_000;

/** How tools report a failure, then any mention of one. The first kind is served first. */
const ERROR_PATTERNS = [
  /\b(?:ERROR|ERR!|FAIL|FATAL|PANIC|CRITICAL|Traceback|not ok|panicked)|(?:[Ee]rror|Exception|[Ff]atal|panic)(?::|\[| TS\d)|[✗✘✖]/g,
  /error|\bfail|\bfatal|exception|\bdenied|\bsegmentation fault/gi,
];

const isLowSurrogate = (text: string, at: number): boolean => (text.charCodeAt(at) & 0xfc00) === 0xdc00;

/** Half of a surrogate pair would make the provider refuse the request. */
const wholeCharacter = (text: string, at: number): number => (isLowSurrogate(text, at) ? at + 1 : at);

/** A length at which `take` gives at most `maxTokens`. */
function fittingLength(take: (length: number) => string, longest: number, maxTokens: number): number {
  let length = Math.min(longest, maxTokens * MAX_CHARACTERS_PER_TOKEN);
  for (let tokens = textTokens(take(length)); tokens > maxTokens; tokens = textTokens(take(length))) {
    length = Math.floor(((length * maxTokens) / tokens) * 0.98);
  }
  return length;
}

function endOfHead(text: string, maxTokens: number): number {
  const end = fittingLength((length) => text.slice(0, length), Math.floor(text.length / 2), maxTokens);
  const lineEnd = text.lastIndexOf('\n', end);
  return lineEnd > end / 2 ? lineEnd : wholeCharacter(text, end);
}

function startOfTail(text: string, maxTokens: number): number {
  const longest = Math.floor(text.length / 2) - 1;
  const start = text.length - fittingLength((length) => text.slice(text.length - length), longest, maxTokens);
  const lineStart = text.indexOf('\n', start) + 1;
  return lineStart > 0 && lineStart < (start + text.length) / 2 ? lineStart : wholeCharacter(text, start);
}

/** The line around a position, or as much of a very long line as is worth reading. */
function lineAround(text: string, at: number): { start: number; end: number } {
  const from = wholeCharacter(text, Math.max(0, at - ERROR_CONTEXT_CHARACTERS));
  const to = wholeCharacter(text, Math.min(text.length, at + 2 * ERROR_CONTEXT_CHARACTERS));
  const lineEnd = text.slice(at, to).indexOf('\n');
  return { start: from + text.slice(from, at).lastIndexOf('\n') + 1, end: lineEnd < 0 ? to : at + lineEnd };
}

/** In their order. Lines that differ only in numbers wait their turn, so that a flood cannot hide another error. */
function errorLines(text: string, maxTokens: number): string[] {
  const [distinct, repeated] = [new Map<number, string>(), new Map<number, string>()];
  const shapes = new Set<string>();
  for (const pattern of ERROR_PATTERNS) {
    let examined = 0;
    let examinedTo = 0;
    for (const { index } of text.matchAll(pattern)) {
      if (index < examinedTo) continue;
      if (++examined > MAX_ERROR_MATCHES) break;
      const { start, end } = lineAround(text, index);
      examinedTo = end;
      const line = text.slice(start, end).trimEnd();
      const shape = line.replace(/\d+/g, '0');
      if (!distinct.has(start)) (shapes.has(shape) ? repeated : distinct).set(start, line);
      shapes.add(shape);
    }
  }
  const chosen: [start: number, line: string][] = [];
  let tokens = 0;
  for (const [start, line] of [...distinct, ...repeated]) {
    tokens += textTokens(line) + 1;
    if (tokens > maxTokens) break;
    chosen.push([start, line]);
  }
  return chosen.sort(([a], [b]) => a - b).map(([, line]) => line);
}

function lineNumberAt(text: string, position: number): number {
  let line = 1;
  for (let at = 0; at < position; at++) if (text.charCodeAt(at) === 0x0a) line++;
  return line;
}

function marker(text: string, from: number, to: number, errors: readonly string[]): string {
  const [first, last] = [from + 1, to - 1].map((position) => formatCount(lineNumberAt(text, position)));
  const place = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  const cut = `[thrift cut ${formatCount(to - from)} characters (${place}) from this long result. To see them, ask for less at a time.`;
  if (errors.length === 0) return `\n${cut}]\n`;
  return `\n${cut} Error lines among them:]\n${errors.join('\n')}\n[end of cut]\n`;
}

/**
 * Brings the text blocks of one tool result within `maxTokens` by replacing their middle with a marker and its
 * error lines. Returns each block's new text, empty if none of it is left.
 */
export function shortenResult(blocks: readonly string[], maxTokens: number): string[] {
  const text = blocks.join('\n');
  for (let room = maxTokens - MARKER_TOKENS; ; room = Math.floor(room * 0.9)) {
    const edgeTokens = Math.floor((room * (1 - ERROR_SHARE)) / 2);
    const from = endOfHead(text, edgeTokens);
    const to = startOfTail(text, edgeTokens);
    const middle = marker(text, from, to, errorLines(text.slice(from, to), room * ERROR_SHARE));
    let next = 0;
    const shortened = blocks.map((block) => {
      const start = next;
      next += block.length + 1;
      const head = block.slice(0, Math.max(0, from - start));
      const kept = head + (start <= from && from < next ? middle : '') + block.slice(Math.max(0, to - start));
      // A block of nothing but white space is refused.
      return kept === block || kept.trim() !== '' ? kept : '';
    });
    // Pieces can count for a little more once they are joined.
    if (room === 0 || sum(shortened, textTokens) <= maxTokens) return shortened;
  }
}
