import { sum } from '../../base/values.js';
import { type Column, cellOf, plainText } from '../columns.js';
import { type Line, padded, type Span, widthOf } from './text.js';

export type { Column };

const GAP = 2;
const MARKER = '› ';
const WIDEST_CELL = 22;

function spanOf<Row>(column: Column<Row>, row: Row): Span {
  const cell = cellOf(column, row);
  return { text: plainText(cell), tone: cell.badge?.tone ?? cell.tone };
}

/** A heading and a line for each row. The selected one is marked, so that it shows without colour too. */
export function tableLines<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  selected: Row | undefined,
  width: number,
): Line[] {
  const naturalWidth = (column: Column<Row>): number =>
    Math.min(WIDEST_CELL, Math.max(column.title.length, ...rows.map((row) => widthOf(spanOf(column, row).text))));
  let shown = columns.map((column) => ({ ...column, cells: column.fills ?? naturalWidth(column) }));
  const roomLeft = (): number => width - MARKER.length - sum(shown, ({ cells }) => cells + GAP) + GAP;
  while (roomLeft() < 0 && shown.some(({ spare }) => spare)) {
    const first = Math.max(...shown.map(({ spare = 0 }) => spare));
    shown = shown.filter(({ spare }) => spare !== first);
  }
  const extra = roomLeft();

  const lineOf = (marker: string, spanIn: (column: Column<Row>) => Span): Span[] =>
    shown.map((column, at) => {
      const span = spanIn(column);
      const text = padded(span.text, Math.max(1, column.cells + (column.fills ? extra : 0)), column.align);
      return { ...span, text: (at === 0 ? marker : ' '.repeat(GAP)) + text };
    });
  return [
    lineOf('  ', ({ title }) => ({ text: title, tone: 'muted' })),
    ...rows.map((row) =>
      row === selected
        ? lineOf(MARKER, (column) => ({ text: spanOf(column, row).text, inverse: true }))
        : lineOf('  ', (column) => spanOf(column, row)),
    ),
  ];
}
