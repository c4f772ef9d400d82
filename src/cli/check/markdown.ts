// For a pull-request comment.
import type { Finding } from '../../lib/check/report.js';
import { cell, code, prose, tableRow } from '../markdown.js';
import type { Grid } from './grid.js';
import type { Outline } from './outline.js';

const findingItem = ({ path, line, severity, kind, message, fix }: Finding): string =>
  `- **${severity}** ${code(`${path}:${line}`)} (${kind}): ${prose(message)}\n  Fix: ${prose(fix)}`;

function gridMarkdown({ head, rows, more }: Grid): string {
  return [
    tableRow(head.map(prose)),
    tableRow(head.map((_, at) => (at > 0 ? '--:' : ':--'))),
    ...rows.map(([name = '', ...figures]) => tableRow([cell(name), ...figures])),
    ...(more ? ['', more] : []),
  ].join('\n');
}

export function renderMarkdown({ findings, moreFindings, grids, notes, indexOnly, verdict }: Outline): string {
  const topics = indexOnly && [...indexOnly.names.map(code), indexOnly.more ?? []].flat().map((item) => `- ${item}`);
  return [
    '## Thrift check',
    verdict,
    findings.map(findingItem).join('\n'),
    moreFindings,
    ...grids.map(gridMarkdown),
    ...notes.map(prose),
    indexOnly?.title,
    topics?.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
