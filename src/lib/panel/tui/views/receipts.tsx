import type { ReactElement } from 'react';
import { RECEIPT_COLUMNS } from '../../columns.js';
import { emptyText } from '../../empty.js';
import type { ReceiptView } from '../../views.js';
import { injectedName, noMemoriesReason, receiptNotes } from '../../wording.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import { type Line, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { Explanation } from './explanation.js';
import { ListPane, useListLayout } from './list-pane.js';

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'what was sent, and why'],
];

function details(receipt: ReceiptView, width: number): Line[] {
  const topics = (receipt.topics ?? []).filter(({ arrives }) => arrives !== 'no');
  const memories = [
    ...topics.map(({ path }): Line => [{ text: path, tone: 'accent' }]),
    ...receipt.memories.map(
      (memory): Line => [{ text: `${memory.id}  `, tone: 'accent' }, { text: injectedName(memory) }],
    ),
  ];
  return [
    ...wrap(receiptNotes(receipt).join(' · '), width, { tone: 'muted' }),
    ...(memories.length > 0 ? memories : wrap(noMemoriesReason(receipt), width)),
  ];
}

export function ReceiptsView(): ReactElement {
  const { narrowing, isActive, open } = useShell();
  const layout = useListLayout(HINTS);
  const list = useList({
    rows: layout.rows,
    load: (panel, page) => panel.history.receipts(page),
    idOf: ({ number }) => number,
  });
  const receipt = list.selected;
  useKeys({ ...list.keys, return: receipt && (() => open(<Explanation number={receipt.number} />)) }, isActive);
  return (
    <ListPane
      layout={layout}
      list={list}
      columns={RECEIPT_COLUMNS}
      details={details}
      whenEmpty={emptyText('receipts', narrowing)}
    />
  );
}
