// A context's credit is a row of its own, written just before the charges of the same call.
import type { ReadRow } from './read-rows.js';

export type Credit = Pick<ReadRow, 'netTokens' | 'netItems'>;

export interface CreditedRow extends ReadRow {
  credit?: Credit;
}

const isCredit = ({ netItems }: ReadRow): boolean => !!(netItems?.slim || netItems?.unload);

export function creditFor(row: ReadRow, last: ReadRow | undefined): Credit | undefined {
  if (!last || !isCredit(last) || isCredit(row) || last.contextId !== row.contextId) return undefined;
  return { netTokens: last.netTokens, netItems: last.netItems };
}

export function withCredit<Row extends ReadRow>(row: Row, credit: Credit | undefined): Row {
  if (!credit) return row;
  const netTokens = (credit.netTokens ?? 0) + (row.netTokens ?? 0);
  return { ...row, netTokens, netItems: { ...credit.netItems, ...row.netItems } };
}
