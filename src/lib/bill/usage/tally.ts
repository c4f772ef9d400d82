// A conversation's bill, by day and model.
import type { BilledTokens } from '../../clients/transcript-format.js';
import { CAUSES, type Cause, type Conversation } from '../../conversations/conversation.js';

export type Amount = [tokens: number, usd: number];

/** A cause's own parts, or the tool results of one file or program. */
export type PartGroup = Cause | 'file' | 'command';

export type Count =
  | 'requests'
  | 'usd'
  | 'afterPause'
  | 'afterPauseUsd'
  | 'afterModelChange'
  | 'afterModelChangeUsd'
  | 'unexplained'
  | 'unexplainedUsd'
  | 'compactions'
  | 'compactionsUsd'
  | 'summariesUsd'

  // Estimates of what the transcript leaves out, and so no part of the total.
  | 'unrecordedSummariesUsd'
  | 'unrecordedOutputUsd'
  | 'withUnrecordedInstructions';

/** One transcript's requests to one model on one day. Without a price, all its money is 0. */
export interface Row {
  day: string;
  model: string;
  isPriced: boolean;
  isSubAgent: boolean;
  billed: BilledTokens;
  counts: Partial<Record<Count, number>>;
  /** In the order of `CAUSES`. */
  causes: Amount[];
  parts: Partial<Record<PartGroup, [name: string, ...Amount][]>>;
}

export interface Tally {
  conversation: Conversation;
  project: string;
  rows: Row[];
}

export const noTokens = (): BilledTokens => ({ input: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output: 0 });

export function emptyRow(of: Pick<Row, 'day' | 'model' | 'isPriced' | 'isSubAgent'>): Row {
  return { ...of, billed: noTokens(), counts: {}, causes: CAUSES.map(() => [0, 0]), parts: {} };
}

export function addTokens(total: BilledTokens, more: BilledTokens): BilledTokens {
  for (const kind of Object.keys(total) as (keyof BilledTokens)[]) total[kind] += more[kind];
  return total;
}

export function tokensOf({ input, cacheRead, cacheWrite5m, cacheWrite1h, output }: BilledTokens): number {
  return input + cacheRead + cacheWrite5m + cacheWrite1h + output;
}

export function countOf(rows: readonly Row[], name: Count): number {
  return rows.reduce((total, { counts }) => total + (counts[name] ?? 0), 0);
}

export const rowsOf = (tallies: readonly Tally[]): Row[] => tallies.flatMap(({ rows }) => rows);

/** Money that is unknown must never read as nothing. */
export function ifPriced(rows: readonly Row[], usd: number): number | null {
  return rows.length === 0 || rows.some(({ isPriced }) => isPriced) ? usd : null;
}
