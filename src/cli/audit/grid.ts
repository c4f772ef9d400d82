import path from 'node:path';
import type { ClientCost, FileCost } from '../../lib/audit/report.js';
import { TOPIC_NOTE } from '../../lib/audit/survey.js';
import { sum } from '../../lib/base/values.js';
import type { Load } from '../../lib/clients/client.js';
import { plural } from '../../lib/text/display.js';

export interface GridRow {
  label: string;
  /** When or why it loads. */
  note?: string;
  /** One for each client; undefined where the client does not load the file, and null where the figure is unknown. */
  tokens: (number | null | undefined)[];
}

/** A row for each file and a column for each client that loads any. */
export interface FileGrid {
  clients: string[];
  start: GridRow[];
  total: GridRow;
  onDemand: GridRow[];
  caption: string;
}

const MAX_ROWS: Record<Load, number> = { start: 8, 'on-demand': 4 };

const largest = (row: GridRow): number => Math.max(...row.tokens.map((tokens) => tokens ?? 0));

function summed(label: string, rows: readonly GridRow[]): GridRow {
  const columnOf = (column: number): number | undefined => sum(rows, (row) => row.tokens[column] ?? 0) || undefined;
  return { label, tokens: (rows[0]?.tokens ?? []).map((_, column) => columnOf(column)) };
}

/** The columns as two grids, each with the rows that it has figures for. */
export function halvesOf({ clients, start, total, onDemand, caption }: FileGrid): FileGrid[] {
  const middle = Math.ceil(clients.length / 2);
  return [0, middle].map((from) => {
    const cut = (row: GridRow): GridRow => ({ ...row, tokens: row.tokens.slice(from, from + middle) });
    const filled = (rows: GridRow[]): GridRow[] =>
      rows.map(cut).filter(({ tokens }) => tokens.some((figure) => figure !== undefined));
    return {
      clients: clients.slice(from, from + middle),
      start: filled(start),
      total: cut(total),
      onDemand: filled(onDemand),
      caption: from === 0 ? '' : caption,
    };
  });
}

export function fileGrid(all: readonly ClientCost[], showsAll: boolean, nameOf: (file: string) => string): FileGrid {
  const clients = all.filter(({ files }) => files.length > 0);
  const labelOf = ({ path: file, target, note }: FileCost): string => {
    if (note === TOPIC_NOTE && !showsAll) return `${path.posix.dirname(nameOf(file))}/*.md`;
    return target ? `${nameOf(file)} → ${nameOf(target)}` : nameOf(file);
  };

  const rowsOf = (load: Load): GridRow[] => {
    const rows = new Map<string, GridRow>();
    for (const [column, { files }] of clients.entries()) {
      for (const file of files.filter((candidate) => candidate.load === load)) {
        const label = labelOf(file);
        const row = rows.get(label) ?? { label, tokens: clients.map(() => undefined) };
        row.tokens[column] = (row.tokens[column] ?? 0) + file.tokens;
        // The same file may load for another reason in the next column.
        if (showsAll && clients.length === 1) row.note = file.note;
        rows.set(label, row);
      }
    }
    const sorted = [...rows.values()].sort((a, b) => largest(b) - largest(a));
    if (showsAll || sorted.length <= MAX_ROWS[load] + 1) return sorted;
    const rest = sorted.slice(MAX_ROWS[load]);
    return [...sorted.slice(0, MAX_ROWS[load]), summed(`${plural(rest.length, 'more file')} (--all)`, rest)];
  };

  return {
    clients: clients.map(({ name }) => name),
    start: rowsOf('start'),
    total: { label: 'Total, in every request', tokens: clients.map(({ startTokens }) => startTokens) },
    onDemand: rowsOf('on-demand'),
    caption: clients.length > 1 ? "A session runs one client, so the columns don't add up." : '',
  };
}
