import { type ReactElement, useState } from 'react';
import { formatCount } from '../../../text/display.js';
import {
  FILTERS,
  type Filter,
  type FilterSettings,
  factsOf,
  marksOf,
  queryFrom,
  type Selection,
  storesAny,
  useSelection,
} from '../../memory-list.js';
import type { MemoryFacets, MemoryView } from '../../views.js';
import { MAX_SELECTED, NO_MEMORIES, recallHistory } from '../../wording.js';
import { Editor } from '../dialogs/editor.js';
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
import { memoryKeys, undoLine } from './memory-actions.js';
import { Review } from './review.js';

const HINTS: Hint[] = [
  ['↑↓', 'move'],
  ['enter', 'read'],
  ['e', 'edit'],
  ['p', 'pin'],
  ['d', 'disable'],
  ['w', 'expiry'],
  ['x', 'delete'],
  ['u', 'undo'],
  ['space', 'select'],
  ['A', 'select all'],
  ['v', 'review'],
];

/** The first word of the weightiest mark. The details give the rest. */
function stateOf(memory: MemoryView, now: number): Span {
  const [mark = { text: '' }] = marksOf(memory, now);
  return { ...mark, text: mark.text.replace(/ .*/, '') };
}

const columnsFor = ({ memories, has }: Selection, now: number): Column<MemoryView>[] => [
  {
    title: memories.length > 0 ? `Memory (${formatCount(memories.length)} selected)` : 'Memory',
    fills: 30,
    cell: (memory) => ({
      text: `${has(memory) ? '✓ ' : ''}${memory.text.trimStart()}`,
      tone: memory.disabled ? 'muted' : undefined,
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
  const { shortId, text, cues } = memory;
  const marks = marksOf(memory, now).map((mark) => mark.text);
  const facts = [shortId, ...marks, ...factsOf(memory, now), recallHistory(memory, now)];
  return [
    ...wrap(text.trimEnd(), width),
    ...wrap(facts.join(' · '), width, { tone: 'muted' }),
    ...(cues ? wrap(`Also found by: ${cues}`, width, { tone: 'muted' }) : []),
  ];
}

function filterLine(settings: FilterSettings, facets: MemoryFacets): Line {
  const spansOf = ({ key, setting, usual, options }: Filter): Line => {
    const name = new Map(options(facets)).get(settings[setting] ?? '') ?? settings[setting];
    return settingSpans(key, name?.toLowerCase(), usual.toLowerCase());
  };
  return [
    ...settingSpans('/', settings.search && `"${cut(settings.search, 16)}"`, 'search'),
    ...FILTERS.flatMap(spansOf),
  ];
}

function filterKeys(
  settings: FilterSettings,
  facets: MemoryFacets | undefined,
  set: (settings: FilterSettings) => void,
  { ask }: Shell,
): Bindings {
  const step = ({ setting, options }: Filter): void => {
    const values = facets ? options(facets).map(([value]) => value) : [];
    set({ ...settings, [setting]: after(settings[setting], [undefined, ...values]) });
  };
  return {
    ...Object.fromEntries(FILTERS.map((filter) => [filter.key, () => step(filter)])),
    '/': () =>
      ask(
        <Prompt label="Search" initial={settings.search ?? ''} onChange={(search) => set({ ...settings, search })} />,
      ),
    escape: () => set({}),
  };
}

function AllMemories({ onReview }: { readonly onReview: () => void }): ReactElement {
  const shell = useShell();
  const { panel, narrowing, now, open, attempt } = shell;
  const [settings, setSettings] = useState<FilterSettings>({});
  const filters = queryFrom(settings);
  const layout = useListLayout(HINTS, 2);
  const list = useList({
    rows: layout.rows,
    filter: JSON.stringify(filters),
    load: (panel, page) => panel.memoryList({ ...filters, ...page }),
    idOf: ({ id }) => id,
  });
  const facets = list.page?.facets;
  const selection = useSelection(JSON.stringify([filters, narrowing]), list.page);
  const selectAll = (): string => {
    const { items, total } = panel.memoryList({ ...filters, ...narrowing, offset: 0, limit: MAX_SELECTED });
    selection.set(items);
    return `Selected ${formatCount(items.length)} of ${formatCount(total)}.`;
  };
  const selectNone = (): void => selection.set([]);
  const { selected: row, hold } = list;
  const hasSelection = selection.memories.length > 0;
  const rowKeys = row && {
    ...memoryKeys(hasSelection ? selection.memories : [row], shell, { beforeChange: hold, onDone: selectNone }),
    e: () => {
      hold();
      open(<Editor memory={row} />);
    },
    return: () => open(<Reader linesAt={(width) => details(row, width, now)} />),
    ' ': () => selection.toggle(row),
    A: () => attempt(selectAll),
  };
  const keys = {
    ...list.keys,
    ...filterKeys(settings, facets, setSettings, shell),
    ...rowKeys,
    ...(hasSelection && { escape: selectNone }),
    u: () => attempt(() => panel.upkeep.undo()),
    v: onReview,
  };
  useKeys(keys, shell.isActive);

  const hasAny = !!facets && storesAny(facets);
  // Wrapping all of a long text would be wasted on the few rows below the list.
  const opening = (memory: MemoryView): MemoryView => ({
    ...memory,
    text: memory.text.slice(0, 2 * shell.width * layout.detailRows),
  });
  return (
    <ListPane
      layout={layout}
      list={list}
      columns={columnsFor(selection, now)}
      details={(memory, width) => details(opening(memory), width, shell.now)}
      top={[hasAny ? filterLine(settings, facets) : [], undoLine(shell)]}
      whenEmpty={hasAny ? 'No memory matches. Esc clears the search and filters.' : NO_MEMORIES}
    />
  );
}

export function MemoriesView(): ReactElement {
  const [isReview, setReview] = useState(false);
  return isReview ? <Review onBack={() => setReview(false)} /> : <AllMemories onReview={() => setReview(true)} />;
}
