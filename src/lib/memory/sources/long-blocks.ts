// Cuts a block that is too long to be recalled whole.
import { type Fence, findLiterals, type LineRange, linesIn } from '../../text/literals.js';
import type { Excerpt } from './piece.js';

/** A part ends at the first good place past this length. */
const TARGET_CHARACTERS = 350;
/** Past this length a part ends even in mid-sentence. */
export const MAX_CHARACTERS = 1200;

const SENTENCE_END = /[.!?;。！？；]["')*]*\s*$/;
const ITEM_START = /^\s*([-*+•]|\d+[.)])\s/;
const SENTENCE = /.*?(?:[.!?;]\s+|[。！？；]|$)/gs;

export interface Part extends Excerpt {
  /** The line that opened the code block which this part starts inside. */
  openedBy?: Excerpt;
  /** The fence that this part leaves open. */
  tail?: string;
  continuesLine?: boolean;
}

function* cutAtSpaces(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    let end = start + MAX_CHARACTERS;
    if (end < text.length) {
      const space = text.slice(start, end).lastIndexOf(' ');
      if (space > TARGET_CHARACTERS) end = start + space + 1;
      else if (/[\udc00-\udfff]/.test(text.charAt(end))) end--;
    }
    yield text.slice(start, end);
    start = end;
  }
}

function cutLine(line: string): string[] {
  const parts = [''];
  for (const sentence of (line.match(SENTENCE) ?? []).flatMap((match) => [...cutAtSpaces(match)])) {
    const { length } = parts.at(-1) as string;
    if (length >= TARGET_CHARACTERS || (length > 0 && length + sentence.length > MAX_CHARACTERS)) parts.push(sentence);
    else parts[parts.length - 1] += sentence;
  }
  return parts;
}

/** @param fence the code block that this line opens, closes or stands in. */
function shouldEnd(part: Part, lines: readonly string[], number: number, line: string, fence?: Fence): boolean {
  const previousLine = lines[number - 2] as string;
  if (fence?.isClosed && number === fence.to) return false;
  if (part.text.length + line.length > MAX_CHARACTERS) return number - 1 !== fence?.from;
  if (fence) return number > fence.from && part.text.length > MAX_CHARACTERS / 2 && previousLine.trim() === '';
  const isBoundary = previousLine.trim() === '' || SENTENCE_END.test(previousLine.slice(-12)) || ITEM_START.test(line);
  return part.text.length > TARGET_CHARACTERS && isBoundary;
}

/** One part if the range is short. Otherwise parts that end at sentences, items or blank lines where possible. */
export function cutLongBlock(lines: readonly string[], { from, to }: LineRange): Part[] {
  const parts: Part[] = [];
  const { fences } = findLiterals(lines, { from, to });
  const repeatable = fences.filter((fence) => (lines[fence.from - 1] as string).length <= TARGET_CHARACTERS);
  const fenceAt = new Map(repeatable.flatMap((fence) => linesIn(fence).map((line) => [line, fence])));
  for (let number = from; number <= to; number++) {
    const line = lines[number - 1] as string;
    if (line.trim() === '') continue;
    const [first = '', ...rest] = line.length > MAX_CHARACTERS ? cutLine(line) : [line];
    const fence = fenceAt.get(number);
    const isInside = fence && number > fence.from;
    const openedBy = isInside ? { text: lines[fence.from - 1] as string, from: fence.from, to: fence.from } : undefined;
    let part = parts.at(-1);
    if (!part || shouldEnd(part, lines, number, first, fence)) {
      part = { text: first, from: number, to: number, openedBy };
      parts.push(part);
    } else {
      part.text = [part.text, ...lines.slice(part.to, number - 1), first].join('\n');
      part.to = number;
    }
    part.tail = fence?.isClosed && number === fence.to ? undefined : fence?.closer;
    for (const text of rest)
      parts.push({ text, from: number, to: number, openedBy, tail: part.tail, continuesLine: true });
  }
  return parts;
}
