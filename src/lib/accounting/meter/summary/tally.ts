import { sum } from '../../../base/values.js';
import type { ReadRow } from '../read-rows.js';

/** What Thrift puts into a context. `other` is whatever a row does not itemise, such as a recall from the shell. */
export const CHARGES = ['index', 'hook', 'tool', 'topics', 'standing', 'schemas', 'other'] as const;

export type Charge = (typeof CHARGES)[number];

const NOTHING = {
  runs: 0,
  baselineTokens: 0,
  injectedTokens: 0,
  /** Text that was kept out of contexts. Less the charges, it is the sum of the rows' `netTokens`. */
  creditedTokens: 0,
  /** The part of that which `thrift unload` kept out. The rest is slim's. */
  unloadedTokens: 0,
  ...(Object.fromEntries(CHARGES.map((charge) => [charge, 0])) as Record<Charge, number>),
  /** Recalls that say nothing of the net figure: those of thrift-memory 0.0.7. */
  runsWithoutNet: 0,
  highPressureRuns: 0,
  withheldRuns: 0,
  /** Contexts that began with a slimmed file. */
  slimmedContexts: 0,
  syntheticRuns: 0,
  proxyRequests: 0,
  pricedRequests: 0,
  proxyCostUsd: 0,
  proxySavedUsd: 0,
};

/** Sums over some rows of the meter. */
export type Tally = typeof NOTHING;

export const TALLY_FIELDS = Object.keys(NOTHING) as (keyof Tally)[];

export function emptyTally(): Tally {
  return { ...NOTHING };
}

export const chargedIn = (tally: Tally): number => sum(CHARGES, (charge) => tally[charge]);

export const netIn = (tally: Tally): number => tally.creditedTokens - chargedIn(tally);

function countNet(tally: Tally, { netTokens = 0, netItems }: ReadRow): void {
  let rest = netTokens;
  for (const item in netItems) {
    const tokens = netItems[item] as number;
    if (tokens > 0) tally.creditedTokens += tokens;
    else tally[CHARGES.find((charge) => charge === item) ?? 'other'] -= tokens;
    if (tokens > 0 && item === 'unload') tally.unloadedTokens += tokens;
    rest -= tokens;
  }
  if (rest > 0) tally.creditedTokens += rest;
  else tally.other -= rest;
}

export function countRow(tally: Tally, row: ReadRow): void {
  countNet(tally, row);
  // A credit that names its files is a package's, loaded later in a context that was counted at its start.
  if (row.netItems?.slim && !row.loaded) tally.slimmedContexts++;
  if (row.kind === 'ledger') return;

  tally.runs++;
  tally.baselineTokens += row.baselineTokens;
  tally.injectedTokens += row.injectedTokens;
  if (row.budgetPressure === 'high') tally.highPressureRuns++;
  if (row.withheld) tally.withheldRuns++;
  if (row.synthetic) tally.syntheticRuns++;
  if (row.via === 'proxy') tally.proxyRequests++;
  else if (row.netTokens === undefined) tally.runsWithoutNet++;
  if (row.savedUsd === undefined) return;

  tally.pricedRequests++;
  tally.proxyCostUsd += row.costUsd ?? 0;
  tally.proxySavedUsd += row.savedUsd;
}

export function addTo(total: Tally, tally: Tally): void {
  for (const field of TALLY_FIELDS) total[field] += tally[field];
}

export function addTallies(tallies: Iterable<Tally>): Tally {
  const total = emptyTally();
  for (const tally of tallies) addTo(total, tally);
  return total;
}
