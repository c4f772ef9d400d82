// For a pull-request comment.
import type { AuditReport } from '../../lib/audit/report.js';
import { formatCount } from '../../lib/text/display.js';
import { cell, code, prose, tableRow } from '../markdown.js';
import type { FileGrid, GridRow } from './grid.js';
import { outline } from './outline.js';
import type { Bar, Part, View } from './parts.js';

const BAR_COLUMNS = 12;

function gridLines({ clients, start, total, onDemand, caption }: FileGrid): string[] {
  const figures = ({ tokens }: GridRow): string[] =>
    tokens.map((it) => (it === undefined ? '' : it === null ? '?' : formatCount(it)));
  const table = (title: string, rows: readonly GridRow[]): string[] => [
    tableRow([title, ...clients]),
    tableRow([':--', ...clients.map(() => '--:')]),
    ...rows.map((row) => tableRow([cell(row.label), ...figures(row)])),
  ];
  return [
    ...table('Tokens at start', start),
    tableRow([total.label, ...figures(total)].map((text) => `**${text}**`)),
    ...(onDemand.length > 0 ? ['', ...table('Tokens on demand', onDemand)] : []),
    ...(caption ? ['', caption] : []),
  ];
}

function barLines(bars: readonly Bar[]): string[] {
  const rows = bars.map(({ label, tokens, share }) =>
    tableRow([cell(label), formatCount(tokens), '█'.repeat(Math.ceil(share * BAR_COLUMNS))]),
  );
  return [tableRow(['Part', 'Tokens', '']), tableRow([':--', '--:', ':--']), ...rows];
}

function bodyOf(part: Part): string[] {
  if ('grid' in part) return gridLines(part.grid);
  if ('bars' in part) return barLines(part.bars);
  if ('remarks' in part)
    return part.remarks.map(({ path, text }) => `- ${path ? `${code(path)}: ` : ''}${prose(text)}`);
  const lines = part.sentences.map((sentence) => (part.sentences.length > 1 ? '- ' : '') + prose(sentence));
  return part.command ? [...lines, `Run ${code(part.command)}.`] : lines;
}

export function renderMarkdown(report: AuditReport, view: View): string {
  const parts = outline(report, view).flatMap((part) => [
    ...(part.title ? [`### ${prose(part.title)}`] : []),
    bodyOf(part).join('\n'),
  ]);
  return ['## Thrift audit', ...parts].join('\n\n');
}
