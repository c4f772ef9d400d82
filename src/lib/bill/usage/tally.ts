// What a transcript is boiled down to. It holds counts and names, and no text of a conversation.
import type { BilledTokens } from '../../clients/transcript-format.js';
import { CAUSES, type Cause, type UsageReport } from './report.js';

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
  // What two habits would have saved.
  | 'compactingSavesUsd'
  | 'compactingBeforePausesSavesUsd'
  // How one o200k_base token of an instruction file fared: the contexts, writes and reads, and their price.
  | 'contexts'
  | 'standingWrites'
  | 'standingReads'
  | 'standingUsdPerToken';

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

export interface TranscriptTally {
  client: string;
  sessionId: string;
  startFolder?: string;
  rows: Row[];
  skipped: UsageReport['skippedLines'];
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

/** The requests that carried the instruction files. */
export function carriersOf(rows: readonly Row[]): number {
  return countOf(rows, 'standingWrites') + countOf(rows, 'standingReads');
}

export const rowsOf = (tallies: readonly TranscriptTally[]): Row[] => tallies.flatMap(({ rows }) => rows);

export function sessionCount(tallies: readonly TranscriptTally[]): number {
  return tallies.filter(({ rows }) => rows.some(({ isSubAgent }) => !isSubAgent)).length;
}

/** Money that is unknown must never read as nothing. */
export function ifPriced(rows: readonly Row[], usd: number): number | null {
  return rows.length === 0 || rows.some(({ isPriced }) => isPriced) ? usd : null;
}

export function grouped<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
