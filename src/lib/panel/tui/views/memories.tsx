import { type ReactElement, useState } from 'react';
import { formatCount, plural } from '../../../text/display.js';
import type { MemoryFacets, MemoryQuery, MemoryView } from '../../views.js';
import {
  DELETE_EFFECT,
  MEMORY_ORDERS,
  MEMORY_STATES,
  NO_MEMORIES,
  ORDER_NAMES,
  recallHistory,
  STATE_NAMES,
  scopeName,
} from '../../wording.js';
import { Confirm } from '../dialogs/confirm.js';
import { Editor } from '../dialogs/editor.js';
import { Prompt } from '../dialogs/prompt.js';
import { Reader } from '../dialogs/reader.js';
import { settingSpans } from '../header.js';
import { type Bindings, useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { after, type Shell, useShell } from '../shell.js';
import type { Column } from '../table.js';
import { cut, type Line, muted, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { ListPane, useListLayout } from './list-pane.js';

type Filters = Pick<MemoryQuery, 'search' | 'scope' | 'agentId' | 'state' | 'order'>;

const NO_FILTERS: Filters = { order: 'newest' };

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'read'],
  ['e', 'edit'],
  ['p', 'pin'],
  ['d', 'disable'],
  ['x', 'delete'],
];

const COLUMNS: Column<MemoryView>[] = [
  {
    title: 'Memory',
    fills: 30,
    cell: ({ text, disabled }) => ({ text: text.trimStart(), tone: disabled ? 'muted' : undefined }),
  },
  {
    title: 'State',
    cell: ({ pinned, disabled }) =>
      disabled ? { text: 'disabled', tone: 'loss' } : { text: pinned ? 'pinned' : '', tone: 'gain' },
  },
  { title: 'Scope', spare: 2, cell: ({ scope }) => muted(scope) },
  { title: 'Tokens', align: 'right', spare: 1, cell: ({ tokens }) => formatCount(tokens) },
  {
    title: 'Recalls',
    align: 'right',
    cell: ({ recalls }) => (recalls === 0 ? { text: 'never', tone: 'cost' } : formatCount(recalls)),
  },
];

function details(memory: MemoryView, width: number, now: number): Line[] {
  const { shortId, text, tags, cues, pinned, disabled, tokens } = memory;
  const marks = [pinned && 'pinned', disabled && 'disabled', ...tags.map((tag) => `#${tag}`)];
  const facts = [shortId, scopeName(memory), plural(tokens, 'token'), recallHistory(memory, now), ...marks];
  return [
    ...wrap(text.trimEnd(), width),
    ...wrap(facts.filter(Boolean).join(' · '), width, { tone: 'muted' }),
    ...(cues ? wrap(`Also found by: ${cues}`, width, { tone: 'muted' }) : []),
  ];
}

function filterLine({ search, scope, agentId, state, order = 'newest' }: Filters): Line {
  return [
    ...settingSpans('/', search && `"${cut(search, 16)}"`, 'search'),
    ...settingSpans('s', scope, 'all scopes'),
    ...settingSpans('a', agentId, 'all agents'),
    ...settingSpans('f', state && STATE_NAMES[state].toLowerCase(), 'any state'),
    ...settingSpans('o', order === 'newest' ? undefined : ORDER_NAMES[order].toLowerCase(), 'newest first'),
  ];
}

function filterKeys(
  filters: Filters,
  facets: MemoryFacets | undefined,
  set: (filters: Filters) => void,
  { ask }: Shell,
): Bindings {
  const scopes = Object.entries(facets?.scopes ?? {}).flatMap(([scope, count]) => (count > 0 ? [scope] : []));
  return {
    '/': () =>
      ask(<Prompt label="Search" initial={filters.search ?? ''} onChange={(search) => set({ ...filters, search })} />),
    s: () => set({ ...filters, scope: after(filters.scope, [undefined, ...scopes]) }),
    a: () => set({ ...filters, agentId: after(filters.agentId, [undefined, ...(facets?.agents ?? [])]) }),
    f: () => set({ ...filters, state: after(filters.state, [undefined, ...MEMORY_STATES]) }),
    o: () => set({ ...filters, order: after(filters.order, MEMORY_ORDERS) }),
    escape: () => set(NO_FILTERS),
  };
}

function memoryKeys(memory: MemoryView, { panel, now, open, attempt }: Shell, hold: () => void): Bindings {
  const { id, shortId, text } = memory;
  const toggle = (mark: 'pinned' | 'disabled', whenSet: string, whenCleared: string): string => {
    hold();
    return `${panel.owner.mark(id, mark, !memory[mark])[mark] ? whenSet : whenCleared} ${shortId}.`;
  };
  const prune = (): string => {
    panel.owner.prune(id);
    return `Deleted ${shortId}.`;
  };
  return {
    return: () => open(<Reader linesAt={(width) => details(memory, width, now)} />),
    e: () => open(<Editor memory={memory} />),
    p: () => attempt(() => toggle('pinned', 'Pinned', 'Unpinned')),
    d: () => attempt(() => toggle('disabled', 'Disabled', 'Enabled')),
    x: () =>
      open(
        <Confirm question="Delete this memory?" effect={DELETE_EFFECT} quote={text} action="delete" change={prune} />,
      ),
  };
}

export function MemoriesView(): ReactElement {
  const shell = useShell();
  const [filters, setFilters] = useState(NO_FILTERS);
  const layout = useListLayout(HINTS, 1);
  const list = useList({
    rows: layout.rows,
    filter: JSON.stringify(filters),
    load: (panel, page) => panel.memoryList({ ...filters, ...page }),
    idOf: ({ id }) => id,
  });
  const facets = list.page?.facets;
  const keys = { ...list.keys, ...filterKeys(filters, facets, setFilters, shell) };
  useKeys({ ...keys, ...(list.selected && memoryKeys(list.selected, shell, list.hold)) }, shell.isActive);

  const hasAny = Object.values(facets?.scopes ?? {}).some((count) => count > 0);
  // Wrapping all of a long text would be wasted on the few rows below the list.
  const opening = (memory: MemoryView): MemoryView => ({
    ...memory,
    text: memory.text.slice(0, 2 * shell.width * layout.detailRows),
  });
  return (
    <ListPane
      layout={layout}
      list={list}
      columns={COLUMNS}
      details={(memory, width) => details(opening(memory), width, shell.now)}
      top={hasAny ? [filterLine(filters)] : []}
      whenEmpty={hasAny ? 'No memory matches. Esc clears the search and filters.' : NO_MEMORIES}
    />
  );
}
