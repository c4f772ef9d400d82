// The list of memories as both panels show it: its filters, its facts and its selection. It runs in the browser too.
import { useState } from 'react';
import { formatTime } from '../base/time.js';
import { formatCount, plural } from '../text/display.js';
import { ago } from './formats.js';
import type { MemoryFacets, MemoryOrder, MemoryQuery, MemoryState, MemoryView, Page } from './views.js';
import { MEMORY_ORDERS, MEMORY_STATES, scopeName } from './wording.js';

/** What is searched for and chosen, by the name of the filter. */
export type FilterSettings = Readonly<Record<string, string | undefined>>;

type Option = readonly [value: string, name: string];

export interface Filter {
  setting: string;
  label: string;
  /** The TUI's key. */
  key: string;
  /** What holds while nothing is chosen. */
  usual: string;
  options(facets: MemoryFacets): Option[];
}

const STATE_NAMES: Readonly<Record<MemoryState, string>> = {
  active: 'Active',
  pinned: 'Pinned',
  disabled: 'Disabled',
  expiring: 'Due to expire',
  expired: 'Expired',
};

const ORDER_NAMES: Readonly<Record<Exclude<MemoryOrder, 'newest'>, string>> = {
  'least-recalled': 'Least recalled',
  'most-recalled': 'Most recalled',
};

const usedScopes = ({ scopes }: MemoryFacets): Option[] =>
  Object.entries(scopes).flatMap(([scope, count]) => (count > 0 ? [[scope, `${scope} (${formatCount(count)})`]] : []));

const agentsOf = ({ agents }: MemoryFacets): Option[] => agents.map((agent) => [agent, agent]);

export const FILTERS: readonly Filter[] = [
  { setting: 'scope', label: 'Scope', key: 's', usual: 'All scopes', options: usedScopes },
  { setting: 'agent', label: 'Agent', key: 'a', usual: 'All agents', options: agentsOf },
  { setting: 'state', label: 'State', key: 'f', usual: 'Any state', options: () => Object.entries(STATE_NAMES) },
  {
    setting: 'order',
    label: 'Order',
    key: 'o',
    usual: 'Pinned, then newest',
    options: () => Object.entries(ORDER_NAMES),
  },
];

export function queryFrom({ search, scope, agent, state, order }: FilterSettings): Partial<MemoryQuery> {
  return {
    search: search || undefined,
    scope: scope || undefined,
    agentId: agent || undefined,
    state: MEMORY_STATES.find((known) => known === state),
    order: MEMORY_ORDERS.find((known) => known === order),
  };
}

export const storesAny = (facets: MemoryFacets): boolean => usedScopes(facets).length > 0;

export interface Mark {
  text: string;
  tone: 'gain' | 'loss' | 'cost';
}

/** What sets a memory apart from an ordinary one, the weightiest first. */
export function marksOf({ disabled, expiresAt, pinned }: MemoryView, now: number): Mark[] {
  const marks: (Mark | false)[] = [
    disabled && { text: 'disabled', tone: 'loss' },
    expiresAt !== undefined && {
      text: `${expiresAt <= now ? 'expired' : 'expires'} ${formatTime(expiresAt)}`,
      tone: 'cost',
    },
    pinned && { text: 'pinned', tone: 'gain' },
  ];
  return marks.filter((mark) => mark !== false);
}

export function factsOf(memory: MemoryView, now: number): string[] {
  const tags = [...new Set(memory.tags)].map((tag) => `#${tag}`);
  return [scopeName(memory), ...tags, plural(memory.tokens, 'token'), `changed ${ago(memory.updatedAt, now)}`];
}

/** Rows that keep their places while the owner changes them, and how many memories matched when that began. */
export interface Hold {
  ids: string[];
  total: number;
}

/** A memory that has gone, or one that has joined the list, ends the hold. */
export function stillHolds({ ids, total }: Hold, page: Page<unknown>): boolean {
  return page.items.length === ids.length && page.total <= total;
}

/** Each takes the form that the page now shows. One that has left the page by itself is selected no longer. */
function followed(selected: readonly MemoryView[], before: Page<MemoryView>, now: Page<MemoryView>): MemoryView[] {
  const shown = new Map(now.items.map((memory) => [memory.id, memory]));
  const wereShown = new Set(before.offset === now.offset ? before.items.map(({ id }) => id) : []);
  return selected.flatMap((memory) => shown.get(memory.id) ?? (wereShown.has(memory.id) ? [] : memory));
}

export interface Selection {
  memories: readonly MemoryView[];
  has(memory: MemoryView): boolean;
  toggle(memory: MemoryView): void;
  set(memories: readonly MemoryView[]): void;
}

/** It outlasts a turn of the page. It ends when `filter` changes, so that nothing hidden is ever acted on. */
export function useSelection(filter: string, page: Page<MemoryView> | undefined): Selection {
  const [kept, keep] = useState({ filter, page, memories: [] as readonly MemoryView[] });
  let { memories } = kept;
  if (kept.filter !== filter || kept.page !== page) {
    memories = kept.filter === filter && kept.page && page ? followed(memories, kept.page, page) : [];
    keep({ filter, page, memories });
  }
  const has = (memory: MemoryView): boolean => memories.some(({ id }) => id === memory.id);
  const set = (chosen: readonly MemoryView[]): void => keep((latest) => ({ ...latest, memories: chosen }));
  const toggle = (memory: MemoryView): void =>
    set(has(memory) ? memories.filter(({ id }) => id !== memory.id) : [...memories, memory]);
  return { memories, has, toggle, set };
}
