import type { ReadRow } from '../read-rows.js';

const NOTHING = {
  runs: 0,
  baselineTokens: 0,
  injectedTokens: 0,
  /** The positive and the negative `netTokens`, each as a positive sum. */
  creditedTokens: 0,
  chargedTokens: 0,
  /** Recalls that say nothing of the net figure: those of thrift-memory 0.0.7. */
  runsWithoutNet: 0,
  highPressureRuns: 0,
  syntheticRuns: 0,
  proxyRequests: 0,
  pricedRequests: 0,
  proxyCostUsd: 0,
  proxySavedUsd: 0,
};

/** Sums over some rows of the meter. */
export type Tally = typeof NOTHING;

const FIELDS = Object.keys(NOTHING) as (keyof Tally)[];

export function emptyTally(): Tally {
  return { ...NOTHING };
}

export function countRow(tally: Tally, row: ReadRow): void {
  const { netTokens = 0 } = row;
  if (netTokens > 0) tally.creditedTokens += netTokens;
  else tally.chargedTokens -= netTokens;
  if (row.kind === 'ledger') return;

  tally.runs++;
  tally.baselineTokens += row.baselineTokens;
  tally.injectedTokens += row.injectedTokens;
  if (row.budgetPressure === 'high') tally.highPressureRuns++;
  if (row.synthetic) tally.syntheticRuns++;
  if (row.via === 'proxy') tally.proxyRequests++;
  else if (row.netTokens === undefined) tally.runsWithoutNet++;
  if (row.savedUsd === undefined) return;

  tally.pricedRequests++;
  tally.proxyCostUsd += row.costUsd ?? 0;
  tally.proxySavedUsd += row.savedUsd;
}

export function addTallies(tallies: Iterable<Tally>): Tally {
  const total = emptyTally();
  for (const tally of tallies) for (const field of FIELDS) total[field] += tally[field];
  return total;
}
