import { type ReactElement, useState } from 'react';
import { hasExpired } from '../../../memory/store/record.js';
import { formatCount, plural } from '../../../text/display.js';
import type { MemoryFacets, MemoryQuery, MemoryView } from '../../views.js';
import {
  expiryNote,
  MAX_SELECTED,
  MEMORY_ORDERS,
  MEMORY_STATES,
  NO_MEMORIES,
  ORDER_NAMES,
  recallHistory,
  STATE_NAMES,
  scopeName,
} from '../../wording.js';
import { Prompt } from '../dialogs/prompt.js';
import { Reader } from '../dialogs/reader.js';
import { settingSpans } from '../header.js';
import { type Bindings, useKeys } from '../keyboard.js';
import type { Hint } from '../lines.js';
import { after, type Shell, useShell } from '../shell.js';
import type { Column } from '../table.js';
import { cut, type Line, muted, type Span, wrap } from '../text.js';
import { useList } from '../use-list.js';
import { ListPane, useListLayout } from './list-pane.js';
import { memoryKeys, selectionKeys } from './memory-actions.js';
import { Review } from './review.js';

type Filters = Pick<MemoryQuery, 'search' | 'scope' | 'agentId' | 'state' | 'order'>;

const NO_FILTERS: Filters = { order: 'newest' };

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'read'],
  ['e', 'edit'],
  ['p', 'pin'],
  ['d', 'disable'],
  ['w', 'expiry'],
  ['x', 'delete'],
  ['u', 'undo delete'],
  ['space', 'select'],
  ['A', 'select all'],
  ['v', 'review'],
];

function stateOf(memory: MemoryView, now: number): Span {
  if (memory.disabled) return { text: 'disabled', tone: 'loss' };
  return hasExpired(memory, now)
    ? { text: 'expired', tone: 'cost' }
    : { text: memory.pinned ? 'pinned' : '', tone: 'gain' };
}

const columnsFor = (ticked: readonly MemoryView[], now: number): Column<MemoryView>[] => [
  {
    title: ticked.length > 0 ? `Memory (${formatCount(ticked.length)} selected)` : 'Memory',
    fills: 30,
    cell: ({ id, text, disabled }) => ({
      text: `${ticked.some((each) => each.id === id) ? '✓ ' : ''}${text.trimStart()}`,
      tone: disabled ? 'muted' : undefined,
    }),
  },
  { title: 'State', cell: (memory) => stateOf(memory, now) },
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
  const marks = [pinned && 'pinned', disabled && 'disabled', expiryNote(memory, now), ...tags.map((tag) => `#${tag}`)];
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

function AllMemories({ onReview }: { readonly onReview: () => void }): ReactElement {
  const shell = useShell();
  const { panel, narrowing, now, open, attempt } = shell;
  const [filters, setFilters] = useState(NO_FILTERS);
  const layout = useListLayout(HINTS, 1);
  const list = useList({
    rows: layout.rows,
    filter: JSON.stringify(filters),
    load: (panel, page) => panel.memoryList({ ...filters, ...page }),
    idOf: ({ id }) => id,
  });
  const facets = list.page?.facets;
  // No filter may hide what is selected.
  const view = JSON.stringify([filters, narrowing]);
  const [selection, setSelection] = useState({ view, memories: [] as MemoryView[] });
  const ticked = selection.view === view ? selection.memories : [];
  const tick = (memories: MemoryView[]): void => setSelection({ view, memories });
  const tickAll = (): string => {
    const { items, total } = panel.memoryList({ ...filters, ...narrowing, offset: 0, limit: MAX_SELECTED });
    tick(items);
    return `Selected ${formatCount(items.length)} of ${formatCount(total)}.`;
  };
  const { selected } = list;
  const others = ticked.filter(({ id }) => id !== selected?.id);
  const rowKeys = selected && {
    ...memoryKeys(selected, shell, list.hold),
    return: () => open(<Reader linesAt={(width) => details(selected, width, now)} />),
    ' ': () => tick(others.length < ticked.length ? others : [...ticked, selected]),
    A: () => attempt(tickAll),
  };
  const keys = {
    ...list.keys,
    ...filterKeys(filters, facets, setFilters, shell),
    ...rowKeys,
    ...(ticked.length > 0 && { ...selectionKeys(ticked, shell, () => tick([])), escape: () => tick([]) }),
    u: () => attempt(() => panel.upkeep.undoDeletion()),
    v: onReview,
  };
  useKeys(keys, shell.isActive);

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
      columns={columnsFor(ticked, now)}
      details={(memory, width) => details(opening(memory), width, shell.now)}
      top={hasAny ? [filterLine(filters)] : []}
      whenEmpty={hasAny ? 'No memory matches. Esc clears the search and filters.' : NO_MEMORIES}
    />
  );
}

export function MemoriesView(): ReactElement {
  const [isReview, setReview] = useState(false);
  return isReview ? <Review onBack={() => setReview(false)} /> : <AllMemories onReview={() => setReview(true)} />;
}
