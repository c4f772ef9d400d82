import { compact } from '../../formats.js';
import { type Line, muted, padded, type Span } from '../text.js';

const EIGHTHS = ' ▁▂▃▄▅▆▇█';
export const AXIS_COLUMNS = 7;
const WIDEST_DAY = 5;

export interface Bar {
  label: string;
  amount: number;
}

/** How much of one row a bar fills, from 0 to 1. A bar that is not zero always shows. */
function filled(rowsHigh: number, row: number): number {
  return rowsHigh > 0 && row === 0 ? Math.max(1 / 8, Math.min(1, rowsHigh)) : Math.max(0, Math.min(1, rowsHigh - row));
}

/** Fonts have blocks in eighths from the bottom, but only a half from the top. */
const hanging = (share: number): string => (share > 0.75 ? '█' : share > 0 ? '▀' : ' ');

/** Bars up for a saving and down for a loss, on one scale, in `height` rows with the first and last label. */
export function chartLines(allBars: readonly Bar[], width: number, height: number): Line[] {
  const bars = allBars.slice(-(width - AXIS_COLUMNS));
  const dayColumns = Math.min(WIDEST_DAY, Math.floor((width - AXIS_COLUMNS) / bars.length));
  const highest = Math.max(0, ...bars.map(({ amount }) => amount));
  const deepest = Math.max(0, ...bars.map(({ amount }) => -amount));
  const rows = height - 1;
  const scaleWith = (below: number): number =>
    Math.max(highest && highest / (rows - below), deepest && deepest / below);
  // The zero line goes where the bars come out tallest.
  const rowsBelow = [...Array(rows + 1).keys()].reduce((best, below) =>
    scaleWith(below) < scaleWith(best) ? below : best,
  );
  const rowsAbove = rows - rowsBelow;
  const perRow = scaleWith(rowsBelow) || 1;

  const lineOf = (label: string, tone: Span['tone'], blockOf: (rowsHigh: number) => string): Line => [
    muted(`${padded(label, AXIS_COLUMNS - 2, 'right')} ${label ? '┤' : '│'}`),
    {
      tone,
      text: bars
        .map(({ amount }) =>
          blockOf(amount / perRow)
            .repeat(Math.max(1, dayColumns - 1))
            .padEnd(dayColumns),
        )
        .join(''),
    },
  ];
  const above = Array.from({ length: rowsAbove }, (_, row) => {
    const label = row === rowsAbove - 1 && highest > 0 ? compact(perRow * rowsAbove) : row === 0 ? '0' : '';
    return lineOf(label, 'gain', (rowsHigh) => EIGHTHS.charAt(Math.round(8 * filled(rowsHigh, row))));
  });
  const below = Array.from({ length: rowsBelow }, (_, row) =>
    lineOf(row === rowsBelow - 1 ? compact(-perRow * rowsBelow) : '', 'loss', (rowsHigh) =>
      hanging(filled(-rowsHigh, row)),
    ),
  );
  const [first = '', last = ''] = [bars[0], bars.at(-1)].map((bar) => bar?.label ?? '');
  const days = bars.length > 1 ? first + ` ${last}`.padStart(bars.length * dayColumns - 1 - first.length) : first;
  return [...above.reverse(), ...below, [muted(' '.repeat(AXIS_COLUMNS) + days)]];
}
