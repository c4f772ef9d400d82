import { billed, billSpan, CAUSE_NAMES, noBillReason } from '../../bill-wording.js';
import { dollars, percent } from '../../formats.js';
import type { Bill, BillState } from '../../views.js';
import { type Line, muted, padded, wrap } from '../text.js';

const LEVELS = '▁▂▃▄▅▆▇█';
const CAUSES_SHOWN = 4;
const NAME_COLUMNS = 13;
const FIGURE_COLUMNS = 17;

/** The costliest causes, each with a bar for each day, all on one scale. */
export function billLines(state: BillState, width: number): Line[] {
  const [{ bill }, reason] = [state, noBillReason(state)];
  if (!bill || reason) return wrap(reason ?? '', width, { tone: 'muted' });
  const days = Math.max(0, width - NAME_COLUMNS - FIGURE_COLUMNS - 2);
  const highest = Math.max(...bill.causes.flatMap(({ byDay }) => byDay));
  const barOf = (amount: number): string =>
    amount > 0 ? LEVELS.charAt(Math.ceil((amount / highest) * LEVELS.length) - 1) : ' ';
  return [
    [{ text: billed(bill, bill.total), bold: true }, muted(` for ${billSpan(bill)}`)],
    ...bill.causes.slice(0, CAUSES_SHOWN).map(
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

export function adviceLines(advice: Bill['advice'], width: number): Line[] {
  return advice.flatMap(({ message, monthlyUsd, command }) => [
    ...wrap(`${dollars(monthlyUsd)} a month: ${message}`, width),
    ...wrap(command, width, { tone: 'accent' }),
  ]);
}
