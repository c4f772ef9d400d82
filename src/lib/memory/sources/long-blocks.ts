// Cuts a block that is too long to be recalled whole.
import type { LineRange } from '../../text/markdown.js';
import type { Excerpt } from './piece.js';

/** A part ends at the first good place past this length. */
const TARGET_CHARACTERS = 350;
/** Past this length a part ends even in mid-sentence. */
export const MAX_CHARACTERS = 1200;

const FENCE = /^\s*(`{3,}|~{3,})/;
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

function fenceAfter(line: string, number: number, open: Excerpt | undefined): Excerpt | undefined {
  const marker = FENCE.exec(line)?.[1];
  if (!marker) return open;
  const rest = line.trim().slice(marker.length);
  if (!open)
    return rest.includes('`') || line.length > TARGET_CHARACTERS ? undefined : { text: line, from: number, to: number };
  return rest === '' && marker.startsWith(FENCE.exec(open.text)?.[1] ?? '') ? undefined : open;
}

function shouldEnd(part: Part, previousLine: string, line: string, inCode: boolean): boolean {
  if (inCode && FENCE.test(line)) return false;
  if (part.text.length + line.length > MAX_CHARACTERS) return !(inCode && FENCE.test(previousLine));
  if (inCode) return part.text.length > MAX_CHARACTERS / 2 && previousLine.trim() === '';
  const isBoundary = previousLine.trim() === '' || SENTENCE_END.test(previousLine.slice(-12)) || ITEM_START.test(line);
  return part.text.length > TARGET_CHARACTERS && isBoundary && !FENCE.test(line);
}

/** One part if the range is short. Otherwise parts that end at sentences, items or blank lines where possible. */
export function cutLongBlock(lines: readonly string[], { from, to }: LineRange): Part[] {
  const parts: Part[] = [];
  let fence: Excerpt | undefined;
  for (let number = from; number <= to; number++) {
    const line = lines[number - 1] as string;
    if (line.trim() === '') continue;
    const [first = '', ...rest] = line.length > MAX_CHARACTERS ? cutLine(line) : [line];
    let part = parts.at(-1);
    if (!part || shouldEnd(part, lines[number - 2] as string, first, fence !== undefined)) {
      part = { text: first, from: number, to: number, openedBy: fence };
      parts.push(part);
    } else {
      part.text = [part.text, ...lines.slice(part.to, number - 1), first].join('\n');
      part.to = number;
    }
    fence = fenceAfter(line, number, fence);
    part.tail = fence && FENCE.exec(fence.text)?.[0];
    for (const text of rest)
      parts.push({ text, from: number, to: number, openedBy: fence, tail: part.tail, continuesLine: true });
  }
  return parts;
}
