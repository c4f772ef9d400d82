import type { UnusedItem } from '../../lib/bill/unload/report.js';
import { findClient } from '../../lib/clients/registry.js';
import { type PickList, pickFrom } from '../picker.js';
import { itemLines } from './report.js';

const KEYS = '↑↓ select · space on/off · a all/none · enter apply · q quit';

export function itemList(
  items: readonly UnusedItem[],
): PickList<{ chosen: readonly UnusedItem[]; isAccepted?: boolean }> {
  const hasSeveralClients = items.some(({ client }) => client !== items[0]?.client);
  const [header, ...lines] = itemLines(items);
  return {
    initial: { chosen: items },
    rowCount: items.length,
    afterKey({ chosen }, input, key, cursor) {
      if (input === ' ') return { chosen: items.filter((item, at) => chosen.includes(item) !== (at === cursor)) };
      if (input === 'a') return { chosen: chosen.length === items.length ? [] : items };
      return key.return ? { chosen, isAccepted: true } : undefined;
    },
    draw: ({ chosen }) => ({
      header: `    ${header}`,
      rows: items.map((item, at) => {
        const client = hasSeveralClients ? ` (${findClient(item.client)?.name})` : '';
        return { text: `[${chosen.includes(item) ? 'x' : ' '}] ${lines[at]}${client}` };
      }),
      footer: [{ text: `${chosen.length} of ${items.length} will be switched off.` }, { text: KEYS, dimColor: true }],
    }),
  };
}

export async function pick(items: readonly UnusedItem[]): Promise<readonly UnusedItem[]> {
  const { chosen, isAccepted } = await pickFrom(itemList(items));
  return isAccepted ? chosen : [];
}
