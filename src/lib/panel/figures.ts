import { CHARGES, chargedIn, type Tally } from '../accounting/meter/summary/tally.js';
import type { Figures, Summary } from './views.js';

export function figuresOf(tally: Tally): Figures {
  const { creditedTokens, runs, baselineTokens, injectedTokens, highPressureRuns, withheldRuns } = tally;
  const chargedTokens = chargedIn(tally);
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
