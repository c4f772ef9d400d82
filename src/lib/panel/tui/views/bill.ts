import { curveLines } from '../../../bill/tune/chart.js';
import { billed, billSpan, CAUSE_NAMES, changeSaving, curveCaption, NO_CHANGES } from '../../bill/wording.js';
import { percent } from '../../formats.js';
import type { Bill } from '../../views.js';
import { type Line, muted, padded, wrap } from '../text.js';

const LEVELS = '▁▂▃▄▅▆▇█';
const NAME_COLUMNS = 13;
const FIGURE_COLUMNS = 17;

/** Each cause with a bar for each day, all on one scale. */
export function billLines(bill: Bill, width: number): Line[] {
  const days = Math.max(0, width - NAME_COLUMNS - FIGURE_COLUMNS - 2);
  const highest = Math.max(...bill.causes.flatMap(({ byDay }) => byDay));
  const barOf = (amount: number): string =>
    amount > 0 ? LEVELS.charAt(Math.ceil((amount / highest) * LEVELS.length) - 1) : ' ';
  return [
    [{ text: `The bill: ${billed(bill, bill.total)}`, bold: true }, muted(` for ${billSpan(bill)}`)],
    ...bill.causes.map(
      ({ id, amount, byDay }): Line => [
        { text: padded(CAUSE_NAMES[id], NAME_COLUMNS) },
        {
          text: padded(`${billed(bill, amount)} ${percent(amount / bill.total).padStart(4)}`, FIGURE_COLUMNS, 'right'),
        },
        { text: days > 0 ? `  ${byDay.slice(-days).map(barOf).join('')}` : '', tone: 'cost' },
      ],
    ),
  ];
}

export function changeLines({ changes, curves }: Bill, width: number): Line[] {
  return [
    [{ text: 'What would have saved most', bold: true }],
    ...(changes.length === 0 ? wrap(NO_CHANGES, width) : []),
    ...changes.flatMap((change) => [
      ...wrap([`${changeSaving(change)}: ${change.message}`, ...change.remarks].join(' '), width),
      ...wrap(change.command, width, { tone: 'accent' }),
    ]),
    ...curves.flatMap((curve) => [
      [],
      ...wrap(`${curveCaption(curve)}:`, width, { tone: 'muted' }),
      ...curveLines(curve, width).map((text) => [{ text }]),
    ]),
  ];
}
