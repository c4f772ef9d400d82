// Every table that a command prints.
import Table from 'cli-table3';
import { strlen } from 'cli-table3/src/utils.js';
import { printable } from '../lib/text/display.js';

export interface ColumnLayout {
  align?: 'left' | 'right';
  /** Longer text is cut. Default: that of the widest cell. */
  width?: number;
}

const NO_BORDERS = Object.fromEntries(
  ['top', 'bottom', 'left', 'right', 'mid'].flatMap((line) =>
    ['', '-mid', '-left', '-right'].map((joint) => [`${line}${joint}`, '']),
  ),
);

/** On the screen, where a Chinese character takes two columns. */
export const widthOf = (text: string): number => strlen(text);

export const widest = (texts: readonly string[]): number =>
  texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

/** A file's name can hold anything, even a line break. */
export const oneLine = (text: string): string => printable(text).replace(/[\n\t]/g, ' ');

/** One row at the full width of its columns. */
export function tableRow(cells: readonly string[], columns: readonly ColumnLayout[], gap = '  '): string {
  const table = new Table({
    chars: { ...NO_BORDERS, middle: gap },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
    colWidths: columns.map(({ width }) => width ?? null),
    colAligns: columns.map(({ align }) => align ?? 'left'),
  });
  table.push(columns.map((_, at) => oneLine(cells[at] ?? '')));
  return table.toString();
}

/** A line for each row. They are drawn one by one, as cli-table3 lays out a whole table in quadratic time. */
export function tableLines(rows: readonly (readonly string[])[], layout: readonly ColumnLayout[] = []): string[] {
  const columns = (rows[0] ?? []).map((_, at) => ({
    align: layout[at]?.align,
    width: layout[at]?.width ?? Math.max(1, widest(rows.map((row) => oneLine(row[at] ?? '')))),
  }));
  return rows.map((row) => tableRow(row, columns).trimEnd());
}
