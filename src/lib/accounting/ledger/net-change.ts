import { sum } from '../../base/values.js';
import type { MeterRow } from '../meter/rows.js';

/** `slim` and `unload` are the credits. docs/accounting.md describes each. */
export type NetItem = 'slim' | 'unload' | 'index' | 'standing' | 'schemas' | 'hook' | 'tool' | 'topics';

type Items = Partial<Record<NetItem, number>>;

const totalOf = (items: Items): number => sum(Object.values(items), (tokens) => tokens);

/** All that one hook call or tool call does to the net figure, gathered in one place so that nothing counts twice. */
export class NetChange {
  private items: Items = {};
  receipt: MeterRow | undefined;
  /** Why it happened. It goes on the row of the charges. */
  grounds: Partial<MeterRow> = {};
  creditGrounds: Partial<MeterRow> = {};

  get netTokens(): number {
    return totalOf(this.items);
  }

  credit(item: NetItem, tokens: number): void {
    if (tokens !== 0) this.items[item] = (this.items[item] ?? 0) + tokens;
  }

  charge(item: NetItem, tokens: number): void {
    this.credit(item, -tokens);
  }

  /** Takes the row of a recall. Its own net figure is dropped: the caller charges all that it really emits. */
  attach(receipt: MeterRow): void {
    this.receipt = receipt;
  }

  /** Empties it. The credit gets a row of its own, so that a reader can total credits and charges by their sign. */
  takeRows(fields: Pick<MeterRow, 'at' | 'agentId' | 'via' | 'contextId'>): MeterRow[] {
    const { slim, unload, ...charges } = this.items;
    const rowOf = (netItems: Items, receipt?: MeterRow): MeterRow => ({
      ...fields,
      ...(receipt ?? { kind: 'ledger', injectedTokens: 0, baselineTokens: 0, savedTokens: 0 }),
      netTokens: totalOf(netItems),
      netItems,
    });
    const credits = { ...(slim && { slim }), ...(unload && { unload }) };
    const rows = slim || unload ? [{ ...rowOf(credits), ...this.creditGrounds }] : [];
    if (this.receipt || totalOf(charges) !== 0) rows.push({ ...rowOf(charges, this.receipt), ...this.grounds });
    this.items = {};
    this.grounds = {};
    this.creditGrounds = {};
    this.receipt = undefined;
    return rows;
  }
}
