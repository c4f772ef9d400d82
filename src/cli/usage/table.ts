import { sum } from '../../lib/base/values.js';
import { preview } from '../../lib/text/display.js';
import { tableLines as drawTable, widest, widthOf } from '../table.js';

export interface Line {
  label: string;
  cells: string[];
  /** For a part of the line above. */
  depth?: number;
  bar?: string;
}

const LABEL_COLUMNS = 28;
const CELL_COLUMNS = 10;
const GAP = 2;
const MAX_LABEL_LENGTH = 400;

/** The end of a path tells more than its start. */
function cutTo(label: string, columns: number): string {
  const characters = [...preview(label, MAX_LABEL_LENGTH)];
  if (widthOf(characters.join('')) <= columns) return characters.join('');
  while (widthOf(characters.join('')) >= columns) characters.shift();
  return `…${characters.join('')}`;
}

/** Labels on the left and figures on the right. The first line has the longest bar. */
export function tableLines(head: Line, lines: readonly Line[], columns: number): string[] {
  const room = columns - head.cells.length * CELL_COLUMNS - (lines[0]?.bar?.length ?? 0) - 2;
  const all = [head, ...lines].map((line) => {
    const indent = line === head ? '' : '  '.repeat(1 + (line.depth ?? 0));
    return { ...line, label: indent + cutTo(line.label, Math.max(LABEL_COLUMNS, room) - indent.length) };
  });
  const labelColumns = Math.max(LABEL_COLUMNS, widest(all.map(({ label }) => label)));
  const cellColumns = head.cells.map((_, at) =>
    Math.max(CELL_COLUMNS - GAP, widest(all.map(({ cells }) => cells[at] ?? ''))),
  );
  const barColumns = Math.max(0, columns - labelColumns - sum(cellColumns, (width) => width + GAP) - GAP);
  return drawTable(
    all.map(({ label, cells, bar = '' }) => [
      label,
      ...head.cells.map((_, at) => cells[at] ?? ''),
      bar.slice(0, barColumns),
    ]),
    [{ width: labelColumns }, ...cellColumns.map((width) => ({ width, align: 'right' as const }))],
  );
}
