// Text as cells of a terminal. Whatever is drawn passes through `cleaned`.
import { LRUCache } from 'lru-cache';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { printable } from '../../text/display.js';
import type { Tone } from '../columns.js';

export interface Span {
  text: string;
  tone?: Tone;
  bold?: boolean;
  inverse?: boolean;
}

export type Line = readonly Span[];

/** More than the longest emoji takes for each of its cells. The rest of a long text is never measured. */
const CODE_UNITS_PER_CELL = 8;

export const muted = (text: string): Span => ({ text, tone: 'muted' });

function cleaned(text: string): string {
  return printable(text.replace(/\r\n|[\t\n\u2028\u2029]/g, ' '));
}

export const widthOf = (text: string): number => stringWidth(cleaned(text));

export function lineWidth(line: Line): number {
  return line.reduce((width, { text }) => width + widthOf(text), 0);
}

/** At most `width` cells, ending in an ellipsis if it was cut. Ink's own cut can overshoot by half a wide character. */
export function cut(text: string, width: number): string {
  const start = cleaned(text.slice(0, width * CODE_UNITS_PER_CELL));
  if (stringWidth(start) <= width) return start;
  const [kept] =
    width > 2 ? wrapAnsi(start, width - 1, { hard: true, trim: false, wordWrap: false }).split('\n') : [''];
  return `${kept}…`;
}

export function padded(text: string, width: number, align: 'left' | 'right' = 'left'): string {
  const shown = cut(text, width);
  const gap = ' '.repeat(Math.max(0, width - widthOf(shown)));
  return align === 'left' ? shown + gap : gap + shown;
}

/** Each key press draws the same paragraphs again, and a long one is slow to wrap. */
const wrapped = new LRUCache<string, string[], () => string[]>({
  max: 200,
  memoMethod: (_key, _stale, { context }) => context(),
});

/** One paragraph in rows of at most `width` cells, with all of its spaces. */
export function rowsOf(paragraph: string, width: number): readonly string[] {
  const context = (): string[] => wrapAnsi(cleaned(paragraph), width, { hard: true, trim: false }).split('\n');
  return wrapped.memo(`${width} ${paragraph}`, { context });
}

/** A paragraph keeps its indentation. */
export function wrap(text: string, width: number, style: Omit<Span, 'text'> = {}): Line[] {
  return text.split(/\r?\n/).flatMap((paragraph) => {
    const [first = '', ...rest] = rowsOf(paragraph, width);
    return [first.trimEnd(), ...rest.map((row) => row.trim()).filter(Boolean)].map((row) => [{ ...style, text: row }]);
  });
}

/** The first `count` lines, the last of which says so if there were more, unless it is the only one. */
export function firstLines(lines: readonly Line[], count: number, more: string): Line[] {
  return lines.length <= count || count < 2 ? lines.slice(0, count) : [...lines.slice(0, count - 1), [muted(more)]];
}
