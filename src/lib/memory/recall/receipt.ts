import type { BudgetPressure } from '../../accounting/meter/rows.js';
import { sum } from '../../base/values.js';
import { countTokens } from '../../text/tokens.js';
import type { Emitter, Slice } from './pack.js';
import type { Candidate, Selected } from './select.js';

/** Beyond this much skipped text, its emitted size is worked out from stored counts instead of being counted. */
const EXACTLY_COUNTED_TOKENS = 3000;

export interface Receipt {
  /** The count of the emitted text. Never above the budget. */
  injectedTokens: number;
  /** All enabled memory in scope, as plain text. */
  baselineTokens: number;
  /** Baseline less injected. Negative if everything was injected, since framing has a cost. */
  savedTokens: number;
  /** What everything relevant would take, in emitted form. */
  relevantTokens: number;
  skippedForBudget: number;
  skippedTokensForBudget: number;
  hasMoreRelevantMemory: boolean;
  budgetPressure: BudgetPressure;
}

/** With nothing in scope for the agent, there is nothing to save and no budget to blame. */
export const WITHHELD_RECEIPT: Receipt = {
  injectedTokens: 0,
  baselineTokens: 0,
  savedTokens: 0,
  relevantTokens: 0,
  skippedForBudget: 0,
  skippedTokensForBudget: 0,
  hasMoreRelevantMemory: false,
  budgetPressure: 'none',
};

export function pressureOf(skippedTokens: number, injectedTokens: number): BudgetPressure {
  if (skippedTokens === 0) return 'none';
  return skippedTokens >= injectedTokens ? 'high' : 'low';
}

export function receiptFor(
  slice: Slice,
  relevant: readonly Candidate[],
  unlisted: Selected['unlisted'],
  baselineTokens: number,
  emitter: Emitter,
): Receipt {
  const injectedTokens = slice.tokens;
  const skippedForBudget = relevant.length - slice.chosen.length + unlisted.pieces;
  const textTokens = (candidates: readonly Candidate[]): number => sum(candidates, ({ piece }) => piece.tokens);
  const estimate =
    textTokens(relevant) - textTokens(slice.chosen) + unlisted.tokens + skippedForBudget * emitter.tokensPerMemory;
  const canCount = skippedForBudget > 0 && unlisted.pieces === 0 && estimate <= EXACTLY_COUNTED_TOKENS;
  const skippedTokens = canCount ? Math.max(1, countTokens(emitter.emit(relevant)) - injectedTokens) : estimate;
  return {
    injectedTokens,
    baselineTokens,
    savedTokens: baselineTokens - injectedTokens,
    relevantTokens: injectedTokens + skippedTokens,
    skippedForBudget,
    skippedTokensForBudget: skippedTokens,
    hasMoreRelevantMemory: skippedForBudget > 0,
    budgetPressure: pressureOf(skippedTokens, injectedTokens),
  };
}
