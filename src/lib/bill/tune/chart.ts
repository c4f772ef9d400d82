// A curve as lines of text, for the terminal and its panel.
import { formatCount } from '../../text/display.js';
import { dollars, fromTo } from '../../text/figures.js';
import type { Curve } from './report.js';

const BAR_COLUMNS = { least: 8, most: 36 };

/** A bar for each point, from zero: solid to the low cost, and shaded on to the high one. */
export function curveLines({ points, inForceTokens, proposedTokens }: Curve, columns: number): string[] {
  const rows = points.map(({ atTokens, costUsd }) => {
    const mark = atTokens === inForceTokens ? ' ← now' : atTokens === proposedTokens ? ' ← new' : '';
    return { label: formatCount(atTokens), figure: fromTo(costUsd, dollars) + mark, ...costUsd };
  });
  const widest = (part: 'label' | 'figure'): number => Math.max(...rows.map((row) => row[part].length));
  const room = columns - widest('label') - widest('figure') - 2;
  const width = Math.min(Math.max(room, BAR_COLUMNS.least), BAR_COLUMNS.most);
  const most = Math.max(...rows.map(({ high }) => high));
  const lengthOf = (usd: number): number => Math.max(0, Math.round((width * usd) / most));
  return rows.map(({ label, figure, low, high }) => {
    const bar = '█'.repeat(lengthOf(low)).padEnd(lengthOf(high), '░').padEnd(width);
    return `${label.padStart(widest('label'))} ${bar} ${figure}`;
  });
}
