import Table from 'cli-table3';
import { hasExpired } from '../../lib/memory/store/record.js';
import { dollars, percent, signed } from '../../lib/panel/formats.js';
import type { AgentView, MemoryView, ProjectFigures } from '../../lib/panel/views.js';
import { scopeName } from '../../lib/panel/wording.js';
import { formatCount, preview, printable } from '../../lib/text/display.js';

interface Column<Row> {
  title: string;
  align?: 'right';
  cell(row: Row): string;
}

const LINES = ['top', 'bottom', 'left', 'right', 'mid'].flatMap((line) =>
  ['', '-mid', '-left', '-right'].map((joint) => [`${line}${joint}`, '']),
);
const MIN_TEXT_COLUMNS = 30;
const PIPED_COLUMNS = 160;

export function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string {
  const grid = new Table({
    head: columns.map(({ title }) => title),
    colAligns: columns.map(({ align }) => align ?? 'left'),
    chars: { ...Object.fromEntries(LINES), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  for (const row of rows) grid.push(columns.map(({ cell }) => printable(cell(row)).replace(/[\t\n]/g, ' ')));
  return grid.toString().replace(/ +$/gm, '');
}

const AGENT_COLUMNS: Column<AgentView>[] = [
  { title: 'Net', align: 'right', cell: ({ netSavedTokens }) => signed(netSavedTokens) },
  { title: 'Money', align: 'right', cell: ({ estimatedUsd }) => dollars(estimatedUsd) },
  { title: 'Runs', align: 'right', cell: ({ runs }) => formatCount(runs) },
  { title: 'Injected', align: 'right', cell: ({ injectedTokens }) => formatCount(injectedTokens) },
  { title: 'Saved', align: 'right', cell: ({ savedTokens }) => formatCount(savedTokens) },
  { title: 'Rate', align: 'right', cell: ({ savingsRatio }) => percent(savingsRatio) },
  {
    title: 'Limits',
    cell: ({ budget, disabled }) =>
      [disabled && 'muted', budget !== null && `budget ${formatCount(budget)}`].filter(Boolean).join(', '),
  },
];

const PROXY_COLUMN: Column<AgentView> = {
  title: 'Proxy',
  align: 'right',
  cell: ({ proxySavedUsd }) => (proxySavedUsd === null ? '' : dollars(proxySavedUsd)),
};

export function agentTable(agents: readonly AgentView[]): string {
  const hasProxy = agents.some(({ proxySavedUsd }) => proxySavedUsd !== null);
  const figures = hasProxy ? AGENT_COLUMNS.toSpliced(-1, 0, PROXY_COLUMN) : AGENT_COLUMNS;
  const tableOf = (kind: AgentView['kind'], title: string): string[] => {
    const rows = agents.filter((agent) => agent.kind === kind);
    return rows.length > 0 ? [table([{ title, cell: ({ agentId }) => agentId }, ...figures], rows)] : [];
  };
  return [...tableOf('agent', 'Agent'), ...tableOf('hook', 'Hook')].join('\n\n');
}

const PROJECT_COLUMNS: Column<ProjectFigures>[] = [
  { title: 'Project', cell: ({ name, off }) => (off ? `${name} (off)` : name) },
  { title: 'Net', align: 'right', cell: ({ netSavedTokens }) => signed(netSavedTokens) },
  { title: 'Money', align: 'right', cell: ({ estimatedUsd }) => dollars(estimatedUsd) },
  { title: 'Runs', align: 'right', cell: ({ runs }) => formatCount(runs) },
  { title: 'Memories', align: 'right', cell: ({ memoryCount }) => formatCount(memoryCount) },
  { title: 'Folder', cell: ({ path }) => path ?? '' },
];

export const projectTable = (projects: readonly ProjectFigures[]): string => table(PROJECT_COLUMNS, projects);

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
