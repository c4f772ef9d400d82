import type { Finding } from '../../lib/check/report.js';
import { oneLine, tableLines } from '../table.js';
import type { Grid } from './grid.js';
import type { Outline } from './outline.js';

/** `file:line` first, which editors and terminals turn into a link. */
const findingText = ({ path, line, severity, kind, message, fix }: Finding): string =>
  [`${path}:${line}: ${severity} (${kind})`, `  ${message}`, `  Fix: ${fix}`].map(oneLine).join('\n');

function gridText({ head, rows, more }: Grid): string {
  const layout = head.map((_, at) => (at > 0 ? { align: 'right' as const } : {}));
  return [...tableLines([head, ...rows], layout), ...(more ? [more] : [])].join('\n');
}

export function renderTerminal({ findings, moreFindings, grids, notes, indexOnly, verdict }: Outline): string {
  const topics =
    indexOnly && [indexOnly.title, ...indexOnly.names, indexOnly.more].flatMap((line) => (line ? oneLine(line) : []));
  return [
    ...findings.map(findingText),
    moreFindings,
    ...grids.map(gridText),
    ...notes.map(oneLine),
    topics?.join('\n  '),
    verdict,
  ]
    .filter(Boolean)
    .join('\n\n');
}
