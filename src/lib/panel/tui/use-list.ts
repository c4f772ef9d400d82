import { useRef, useState } from 'react';
import { formatCount } from '../../text/display.js';
import { type Hold, stillHolds } from '../memory-list.js';
import type { Panel } from '../panel.js';
import type { Narrowing, Page, PageRequest } from '../views.js';
import { type Bindings, movementKeys } from './keyboard.js';
import { clamp, useRead, useShell } from './shell.js';

export interface List<Loaded extends Page<unknown>> {
  page?: Loaded;
  error?: string;
  selected?: Loaded['items'][number];
  /** `3 of 120`. */
  position: string;
  keys: Bindings;
  /** Keeps the rows in their places until the selection leaves the page, whatever is changed. */
  hold(): void;
}

interface ListOptions<Loaded extends Page<unknown>> {
  rows: number;
  /** When it changes, the list starts from the top. */
  filter?: string;
  load(panel: Panel, request: Narrowing & PageRequest & { ids?: string[] }): Loaded;
  idOf(item: Loaded['items'][number]): string | number;
}

/** Loads the page that holds the selection. The selection follows its item when other processes reorder the page. */
export function useList<Loaded extends Page<unknown>>({
  rows,
  filter: ownFilter = '',
  load,
  idOf,
}: ListOptions<Loaded>): List<Loaded> {
  const { narrowing } = useShell();
  const filter = JSON.stringify([narrowing, ownFilter]);
  const held = useRef<Hold & { page: string }>(undefined);
  const place = useRef<{ filter: string; index: number; id?: string | number }>({ filter, index: 0 });
  const [, redraw] = useState({});
  if (place.current.filter !== filter) place.current = { filter, index: 0 };

  const startOf = (index: number): number => index - (index % rows);
  const offset = startOf(place.current.index);
  const pageKey = `${offset} ${rows} ${filter}`;
  if (held.current?.page !== pageKey) held.current = undefined;
  const { data: page, error } = useRead((panel) => {
    const from = (start: number, ids?: string[]): Loaded =>
      load(panel, { ...narrowing, offset: start, limit: rows, ids });
    const kept = held.current && from(offset, held.current.ids);
    if (held.current && kept && stillHolds(held.current, kept)) return kept;
    held.current = undefined;
    const asked = from(offset);
    const hasShrunk = offset > 0 && offset >= asked.total;
    return hasShrunk ? from(startOf(Math.max(0, asked.total - 1))) : asked;
  }, pageKey);

  const { items = [], total = 0, offset: first = 0 } = page ?? {};
  const followed = items.findIndex((item) => idOf(item) === place.current.id);
  const index = followed >= 0 ? first + followed : clamp(place.current.index, total - 1);
  const selected = items[index - first];
  place.current = { filter, index, id: selected === undefined ? undefined : idOf(selected) };

  const move = (by: number): void => {
    place.current = { filter, index: clamp(place.current.index + by, total - 1) };
    redraw({});
  };
  const position = `${formatCount(Math.min(index + 1, total))} of ${formatCount(total)}`;
  const hold = (): void => {
    held.current ??= { page: pageKey, ids: items.map((item) => `${idOf(item)}`), total };
  };
  return { page, error, hold, selected, position, keys: movementKeys(move, rows) };
}
