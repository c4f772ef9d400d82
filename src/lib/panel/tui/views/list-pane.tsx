import type { ReactElement } from 'react';
import type { Page } from '../../views.js';
import { type Hint, Pane, useRoom } from '../lines.js';
import { useShell } from '../shell.js';
import { type Column, tableLines } from '../table.js';
import { firstLines, type Line, muted, wrap } from '../text.js';
import type { List } from '../use-list.js';

/** The table's heading, and the rule between the table and the details. */
const FRAME_ROWS = 2;

export interface ListLayout {
  hints: readonly Hint[];
  rows: number;
  detailRows: number;
}

export function useListLayout(hints: readonly Hint[], topRows = 0): ListLayout {
  const room = useRoom(hints) - topRows - FRAME_ROWS;
  const detailRows = Math.max(2, Math.floor(room / 3));
  return { hints, detailRows, rows: Math.max(1, room - detailRows) };
}

interface ListPaneProps<Item> {
  readonly layout: ListLayout;
  readonly list: List<Page<Item>>;
  readonly columns: readonly Column<Item>[];
  readonly details: (item: Item, width: number) => Line[];
  readonly top?: readonly Line[];
  readonly whenEmpty: string;
}

/** A page of a table, and below it the details of the selected row. */
export function ListPane<Item>({
  layout,
  list,
  columns,
  details,
  top = [],
  whenEmpty,
}: ListPaneProps<Item>): ReactElement {
  const { width } = useShell();
  const { page, error, selected, position } = list;
  if (!page || selected === undefined) {
    const message = wrap(error ?? whenEmpty, width, { tone: error ? 'loss' : undefined });
    return <Pane lines={[...top, [], ...message]} hints={top.length > 0 ? layout.hints : []} />;
  }
  const table = tableLines(columns, page.items, selected, width);
  const lines = [
    ...top,
    ...Array.from({ length: layout.rows + 1 }, (_, row) => table[row] ?? []),
    [muted(` ${position} ──`.padStart(width, '─'))],
    ...firstLines(details(selected, width), layout.detailRows, '… enter shows all'),
  ];
  return <Pane lines={lines} hints={layout.hints} />;
}
