import { sum } from '../base/values.js';
import type { MeterRow } from '../meter/rows.js';

/** `slim` is the only credit. docs/accounting.md describes each. */
export type NetItem = 'slim' | 'index' | 'standing' | 'schemas' | 'hook' | 'tool' | 'topics';

/** All that one hook call or tool call does to the net figure. It becomes one meter row, so nothing counts twice. */
export class Posting {
  private readonly items: Partial<Record<NetItem, number>> = {};
  private receipt: MeterRow | undefined;

  get netTokens(): number {
    return sum(Object.values(this.items), (tokens) => tokens);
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

  /** Undefined if there is nothing to record. */
  row(fields: Pick<MeterRow, 'at' | 'agentId' | 'via' | 'contextId'>): MeterRow | undefined {
    if (!this.receipt && Object.keys(this.items).length === 0) return undefined;
    const counts = this.receipt ?? { kind: 'ledger', injectedTokens: 0, baselineTokens: 0, savedTokens: 0 };
    return { ...fields, ...counts, netTokens: this.netTokens, netItems: this.items };
  }
}
