import { CHARGES, type Tally } from '../accounting/meter/summary/tally.js';
import { MILLION } from '../accounting/prices/pricing.js';
import { sum } from '../base/values.js';
import type { Figures, Pricing, Summary } from './views.js';

export function figuresOf(tally: Tally): Figures {
  const { creditedTokens, runs, baselineTokens, injectedTokens, highPressureRuns, withheldRuns } = tally;
  const chargedTokens = sum(CHARGES, (charge) => tally[charge]);
  const savedTokens = baselineTokens - injectedTokens;
  return {
    netSavedTokens: creditedTokens - chargedTokens,
    creditedTokens,
    chargedTokens,
    runs,
    baselineTokens,
    injectedTokens,
    savedTokens,
    savingsRatio: baselineTokens > 0 ? savedTokens / baselineTokens : 0,
    highPressureRuns,
    withheldRuns,
  };
}

export function chargesOf(tally: Tally): Summary['charges'] {
  return Object.fromEntries(CHARGES.map((charge) => [charge, tally[charge]])) as Summary['charges'];
}

export function estimateUsd({ usdPerMillionTokens }: Pricing, netTokens: number): number | null {
  return usdPerMillionTokens === null ? null : (usdPerMillionTokens * netTokens) / MILLION;
}
