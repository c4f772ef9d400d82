// Text as cells of a terminal. Whatever is drawn passes through `cleaned`.
import stringWidth from 'string-width';
import { printable } from '../../text/display.js';

export interface Span {
  text: string;
  tone?: 'gain' | 'loss' | 'cost' | 'accent' | 'muted';
  bold?: boolean;
  inverse?: boolean;
}

export type Line = readonly Span[];

/** A character with its marks, and emoji that are joined into one. Intl.Segmenter is too slow on long texts. */
const CHARACTER = /\p{RI}{2}|[\s\S](?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{Extended_Pictographic}){0,30}/gu;
const PLAIN = /^[ -~\u2500-\u259f]*$/;

export const muted = (text: string): Span => ({ text, tone: 'muted' });

export function toneOf(amount: number): Span['tone'] {
  if (amount === 0) return undefined;
  return amount > 0 ? 'gain' : 'loss';
}

export function charactersOf(text: string): string[] {
  return text.match(CHARACTER) ?? [];
}

export function cleaned(text: string): string {
  return printable(text.replace(/\r\n|[\t\n\u2028\u2029]/g, ' '));
}

export function widthOf(text: string): number {
  const shown = cleaned(text);
  return PLAIN.test(shown) ? shown.length : stringWidth(shown);
}

export function lineWidth(line: Line): number {
  return line.reduce((width, { text }) => width + widthOf(text), 0);
}

/** At most `width` cells, ending in an ellipsis if it was cut. */
export function cut(text: string, width: number): string {
  const start = cleaned(text.slice(0, width * 32));
  if (widthOf(start) <= width) return start;
  let kept = '';
  let used = 0;
  for (const character of charactersOf(start)) {
    used += widthOf(character);
    if (used >= width) break;
    kept += character;
  }
  return width > 0 ? `${kept}…` : '';
}

export function padded(text: string, width: number, align: 'left' | 'right' = 'left'): string {
  const shown = cut(text, width);
  const gap = ' '.repeat(Math.max(0, width - widthOf(shown)));
  return align === 'left' ? shown + gap : gap + shown;
}

/** Where each row starts when `characters` are wrapped at spaces and newlines. A row's last space may overhang. */
export function rowStarts(characters: readonly string[], width: number): number[] {
  const starts = [0];
  let used = 0;
  let wordStart = 0;
  let wordWidth = 0;
  for (const [at, character] of characters.entries()) {
    const size = widthOf(character);
    const isBreak = character === ' ' || character === '\n';
    if (used > 0 && used + (isBreak ? 0 : size) > width) {
      const movesWord = wordWidth < used && wordWidth + size <= width;
      starts.push(movesWord ? wordStart : at);
      wordWidth = movesWord ? wordWidth : 0;
      used = wordWidth;
    }
    used += size;
    wordWidth += size;
    // Wide scripts have no spaces, and may break anywhere.
    if (isBreak || size > 1) [wordStart, wordWidth] = [at + 1, 0];
    if (character === '\n') {
      starts.push(at + 1);
      used = 0;
    }
  }
  return starts;
}

export function wrap(text: string, width: number, style: Omit<Span, 'text'> = {}): Line[] {
  const characters = charactersOf(text.replaceAll('\r\n', '\n'));
  const starts = rowStarts(characters, width);
  return starts.map((start, row) => [
    {
      ...style,
      text: characters
        .slice(start, starts[row + 1])
        .join('')
        .trimEnd(),
    },
  ]);
}

/** The first `count` lines, the last of which says so if there were more, unless it is the only one. */
export function firstLines(lines: readonly Line[], count: number, more: string): Line[] {
  return lines.length <= count || count < 2 ? lines.slice(0, count) : [...lines.slice(0, count - 1), [muted(more)]];
}
