// Editing text with a cursor, as pure functions. Ink's input packages erase half of an emoji.
import { printable } from '../../text/display.js';
import type { Press } from './keyboard.js';
import { clamp } from './shell.js';
import { type Line, rowsOf } from './text.js';

/** A character with its marks, and emoji that are joined into one. Intl.Segmenter is too slow on long texts. */
const CHARACTER = /\p{RI}{2}|[\s\S](?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{Extended_Pictographic}){0,30}/gu;

const charactersOf = (text: string): string[] => text.match(CHARACTER) ?? [];

export interface Field {
  characters: readonly string[];
  cursor: number;
}

export function fieldWith(text: string): Field {
  const characters = charactersOf(text);
  return { characters, cursor: characters.length };
}

export const textIn = ({ characters }: Field): string => characters.join('');

function rowStarts(field: Field, width: number): number[] {
  const starts: number[] = [];
  let next = 0;
  for (const paragraph of textIn(field).split('\n')) {
    let start = next;
    for (const row of rowsOf(paragraph, width)) {
      starts.push(start);
      start += charactersOf(row).length;
    }
    next += charactersOf(`${paragraph}\n`).length;
  }
  return starts;
}

function replace({ characters }: Field, from: number, to: number, inserted: readonly string[] = []): Field {
  return {
    characters: [...characters.slice(0, from), ...inserted, ...characters.slice(to)],
    cursor: from + inserted.length,
  };
}

function type(field: Field, text: string): Field {
  const typed = charactersOf(text.replace(/\r\n?/g, '\n')).filter((character) => printable(character) === character);
  return replace(field, field.cursor, field.cursor, typed);
}

export function afterPress(field: Field, { name, text }: Press, width: number): Field {
  if (name === undefined) return type(field, text);
  const { characters, cursor } = field;
  const starts = rowStarts(field, width);
  const row = starts.findLastIndex((start) => start <= cursor);
  const startOf = (at: number): number => starts[clamp(at, starts.length - 1)] ?? 0;
  const endOf = (at: number): number => (starts[Math.max(0, at) + 1] ?? characters.length + 1) - 1;
  const moveTo = (at: number): Field => ({ characters, cursor: clamp(at, characters.length) });
  const toRow = (at: number): Field => moveTo(Math.min(startOf(at) + cursor - startOf(row), endOf(at)));
  const wordStart = (): number => characters.findLastIndex((each, at) => at < cursor - 1 && /\s/.test(each)) + 1;

  const edits: Record<string, () => Field> = {
    left: () => moveTo(cursor - 1),
    right: () => moveTo(cursor + 1),
    up: () => toRow(row - 1),
    down: () => toRow(row + 1),
    home: () => moveTo(startOf(row)),
    'ctrl+a': () => moveTo(startOf(row)),
    end: () => moveTo(endOf(row)),
    'ctrl+e': () => moveTo(endOf(row)),
    backspace: () => replace(field, Math.max(0, cursor - 1), cursor),
    delete: () => replace(field, cursor, cursor + 1),
    'ctrl+d': () => replace(field, cursor, cursor + 1),
    'ctrl+w': () => replace(field, wordStart(), cursor),
    'ctrl+u': () => replace(field, 0, cursor),
  };
  return edits[name]?.() ?? field;
}

/** The `height` rows around the cursor. They take one cell more than `width`, for a cursor at the end of a row. */
export function fieldLines(field: Field, width: number, height: number): Line[] {
  const { characters, cursor } = field;
  const starts = rowStarts(field, width);
  const cursorRow = starts.findLastIndex((start) => start <= cursor);
  const top = clamp(cursorRow - Math.floor(height / 2), starts.length - height);
  const between = (from: number, to?: number): string => characters.slice(from, to).join('');
  return starts.slice(top, top + height).map((start, at) => {
    const end = starts[top + at + 1];
    if (top + at !== cursorRow) return [{ text: between(start, end) }];
    return [
      { text: between(start, cursor) },
      { text: characters[cursor] ?? ' ', inverse: true },
      { text: between(cursor + 1, end) },
    ];
  });
}
