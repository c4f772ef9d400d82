import type { ReactElement } from 'react';
import { formatCount } from '../../../text/display.js';
import { ago } from '../../formats.js';
import type { ReceiptView } from '../../views.js';
import { injectedName, NO_RECEIPTS, noMemoriesReason, PRESSURE_TONES, receiptNotes } from '../../wording.js';
import { useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { useShell } from '../shell.js';
import type { Column } from '../table.js';
import { type Line, muted, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { Explanation } from './explanation.js';
import { ListPane, useListLayout } from './list-pane.js';

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'what was sent, and why'],
];

const columnsAt = (now: number): Column<ReceiptView>[] => [
  { title: 'When', cell: ({ at }) => muted(ago(at, now)) },
  { title: 'Agent', fills: 12, cell: ({ agentId }) => agentId },
  { title: 'Surface', spare: 1, cell: ({ via }) => via },
  { title: 'Injected', align: 'right', cell: ({ injectedTokens }) => formatCount(injectedTokens) },
  { title: 'Baseline', align: 'right', spare: 4, cell: ({ baselineTokens }) => formatCount(baselineTokens) },
  { title: 'Saved', align: 'right', spare: 3, cell: ({ savedTokens }) => formatCount(savedTokens) },
  {
    title: 'Pressure',
    spare: 2,
    cell: ({ budgetPressure: pressure, withheld }) =>
      withheld
        ? { text: 'withheld', tone: 'loss' }
        : {
            text: pressure ?? '–',
            tone: (pressure && PRESSURE_TONES[pressure]) ?? 'muted',
          },
  },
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
  const { now, isActive, open } = useShell();
  const layout = useListLayout(HINTS);
  const list = useList({
    rows: layout.rows,
    load: (panel, page) => panel.history.receipts(page),
    idOf: ({ number }) => number,
  });
  const receipt = list.selected;
  useKeys({ ...list.keys, return: receipt && (() => open(<Explanation number={receipt.number} />)) }, isActive);
  return <ListPane layout={layout} list={list} columns={columnsAt(now)} details={details} whenEmpty={NO_RECEIPTS} />;
}
