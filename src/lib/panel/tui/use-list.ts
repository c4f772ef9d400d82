import { useRef, useState } from 'react';
import { formatCount } from '../../text/display.js';
import type { Panel } from '../panel.js';
import type { Page, PageRequest } from '../views.js';
import { type Bindings, movementKeys } from './keyboard.js';
import { clamp, useRead } from './shell.js';

export interface List<Loaded extends Page<unknown>> {
  page?: Loaded;
  error?: string;
  selected?: Loaded['items'][number];
  /** `3 of 120`. */
  position: string;
  keys: Bindings;
}

interface ListOptions<Loaded extends Page<unknown>> {
  rows: number;
  /** When it changes, the list starts from the top. */
  filter?: string;
  load(panel: Panel, request: PageRequest): Loaded;
  idOf(item: Loaded['items'][number]): string | number;
}

/** Loads the page that holds the selection. The selection follows its item when other processes reorder the page. */
export function useList<Loaded extends Page<unknown>>({
  rows,
  filter = '',
  load,
  idOf,
}: ListOptions<Loaded>): List<Loaded> {
  const place = useRef<{ filter: string; index: number; id?: string | number }>({ filter, index: 0 });
  const [, redraw] = useState({});
  if (place.current.filter !== filter) place.current = { filter, index: 0 };

  const startOf = (index: number): number => index - (index % rows);
  const offset = startOf(place.current.index);
  const { data: page, error } = useRead((panel) => {
    const asked = load(panel, { offset, limit: rows });
    const hasShrunk = offset > 0 && offset >= asked.total;
    return hasShrunk ? load(panel, { offset: startOf(Math.max(0, asked.total - 1)), limit: rows }) : asked;
  }, `${offset} ${rows} ${filter}`);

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
  return { page, error, selected, position, keys: movementKeys(move, rows) };
}
