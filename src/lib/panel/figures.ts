import { CHARGES, type Tally } from '../accounting/meter/summary/tally.js';
import { costUsd, priceOf } from '../accounting/prices/prices.js';
import { tokenFactor } from '../accounting/prices/token-factor.js';
import { sum } from '../base/values.js';
import type { Figures, Pricing, Summary } from './views.js';

const MILLION = 1_000_000;

export const DEFAULT_MODEL = 'claude-sonnet-5-6';
export const DEFAULT_REQUESTS_PER_CONTEXT = 20;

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

/** The meter counts a token once a context. The provider bills it as one cache write, then a read with each request. */
export function pricingFor(model = DEFAULT_MODEL, requestsPerContext = DEFAULT_REQUESTS_PER_CONTEXT): Pricing {
  const price = priceOf(model);
  const factor = tokenFactor(model);
  const billed = { cacheWrite5m: MILLION * factor, cacheRead: MILLION * factor * (requestsPerContext - 1) };
  return { model, requestsPerContext, tokenFactor: factor, usdPerMillionTokens: price ? costUsd(price, billed) : null };
}

export function estimateUsd({ usdPerMillionTokens }: Pricing, netTokens: number): number | null {
  return usdPerMillionTokens === null ? null : (usdPerMillionTokens * netTokens) / MILLION;
}
