import type { Page, PageRequest } from './views.js';

export function pageOf<Item>(items: readonly Item[], { offset, limit }: PageRequest): Page<Item> {
  return { items: items.slice(offset, offset + limit), offset, total: items.length };
}
