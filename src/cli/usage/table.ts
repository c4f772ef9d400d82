import { preview } from '../../lib/text/display.js';
import { widthOf } from '../audit/terminal.js';

export interface Line {
  label: string;
  cells: string[];
  /** For a part of the line above. */
  depth?: number;
  bar?: string;
}

const LABEL_COLUMNS = 28;
const CELL_COLUMNS = 10;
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
  const width = all.reduce((most, { label }) => Math.max(most, widthOf(label)), LABEL_COLUMNS);
  return all.map(({ label, cells, bar = '' }) => {
    const figures =
      label + ' '.repeat(width - widthOf(label)) + cells.map((cell) => ` ${cell}`.padStart(CELL_COLUMNS)).join('');
    return `${figures}  ${bar.slice(0, Math.max(0, columns - widthOf(figures) - 2))}`.trimEnd();
  });
}
