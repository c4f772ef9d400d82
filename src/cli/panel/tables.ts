import { hasExpired } from '../../lib/memory/store/record.js';
import {
  AGENT_COLUMNS,
  BUDGET_COLUMN,
  type Column,
  cellOf,
  PROJECT_COLUMNS,
  plainText,
} from '../../lib/panel/columns.js';
import { dollars } from '../../lib/panel/formats.js';
import type { AgentView, MemoryView, ProjectFigures } from '../../lib/panel/views.js';
import { scopeName } from '../../lib/panel/wording.js';
import { formatCount, preview } from '../../lib/text/display.js';
import { tableLines } from '../table.js';

const MIN_TEXT_COLUMNS = 30;
const PIPED_COLUMNS = 160;

function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string {
  const cells = rows.map((row) => columns.map((column) => plainText(cellOf(column, row))));
  return tableLines([columns.map(({ title }) => title), ...cells], columns).join('\n');
}

const PROXY_COLUMN: Column<AgentView> = {
  title: 'Proxy',
  align: 'right',
  cell: ({ proxySavedUsd }) => (proxySavedUsd === null ? '' : dollars(proxySavedUsd)),
};

export function agentTable(agents: readonly AgentView[]): string {
  const hasProxy = agents.some(({ proxySavedUsd }) => proxySavedUsd !== null);
  return table([...AGENT_COLUMNS, ...(hasProxy ? [PROXY_COLUMN] : []), BUDGET_COLUMN], agents);
}

export const projectTable = (projects: readonly ProjectFigures[]): string =>
  table([...PROJECT_COLUMNS, { title: 'Folder', cell: ({ path }) => path ?? '' }], projects);

const MEMORY_COLUMNS: Column<MemoryView>[] = [
  { title: 'Id', cell: ({ shortId }) => shortId },
  { title: 'Scope', cell: (memory) => preview(scopeName(memory), 24) },
  {
    title: 'State',
    cell: (memory) =>
      [memory.pinned && 'pinned', memory.disabled && 'disabled', hasExpired(memory, Date.now()) && 'expired']
        .filter(Boolean)
        .join(', '),
  },
  { title: 'Tokens', align: 'right', cell: ({ tokens }) => formatCount(tokens) },
  { title: 'Recalls', align: 'right', cell: ({ recalls }) => formatCount(recalls) },
];

/** The text takes the width that the other columns leave. */
export function memoryTable(memories: readonly MemoryView[], terminalColumns = PIPED_COLUMNS): string {
  const used = table(MEMORY_COLUMNS, memories).indexOf('\n') + 2;
  const room = Math.max(MIN_TEXT_COLUMNS, terminalColumns - used);
  return table([...MEMORY_COLUMNS, { title: 'Text', cell: ({ text }) => preview(text, room) }], memories);
}
