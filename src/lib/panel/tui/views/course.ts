import { dayAndTime, dollars } from '../../formats.js';
import type { Course, CoursePoint } from '../../views.js';
import { type Line, muted, padded } from '../text.js';
import { AXIS_COLUMNS, chartLines } from './chart.js';

const LEVELS = '▁▂▃▄▅▆▇█';

/** The context as bars, and below it the cost so far and a letter for each mark. It takes `height` rows. */
export function courseLines({ points, marks }: Course, width: number, height: number): Line[] {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return [];
  const columns = width - AXIS_COLUMNS;
  const columnOf = (number: number): number => Math.floor(((number - 1) * columns) / last.number);
  const shown = Array.from({ length: columns }, (_, column): CoursePoint => {
    return points.findLast(({ number }) => columnOf(number) <= column) ?? first;
  });
  // A pause gives way to a rarer mark in the same column.
  const letters = new Map(
    marks
      .toSorted((a, b) => b.kind.localeCompare(a.kind))
      .map(({ number, kind }) => [columnOf(number), kind.charAt(0).toUpperCase()]),
  );
  const row = (label: string, cells: string[], tone: 'cost' | 'accent'): Line => [
    muted(padded(label, AXIS_COLUMNS)),
    { text: cells.join(''), tone },
  ];
  const bars = shown.map(({ at, contextTokens }, column) => ({
    label: dayAndTime(column === 0 ? first.at : at),
    amount: contextTokens,
  }));
  const chart = chartLines(bars, width, height - 3);
  return [
    [muted('Context in tokens, and cost so far. C compaction, P pause, H handoff.')],
    ...chart.slice(0, -1),
    row(
      '',
      shown.map((_, column) => letters.get(column) ?? ' '),
      'accent',
    ),
    row(
      dollars(last.usd || null).replace(/(\d{3})\.\d\d$/, '$1'),
      shown.map(({ usd }) => LEVELS.charAt(Math.ceil((usd / last.usd) * LEVELS.length) - 1) || ' '),
      'cost',
    ),
    ...chart.slice(-1),
  ];
}
