import { MILLION, type Pricing } from '../accounting/prices/pricing.js';
import { DAYS_PER_MONTH } from '../conversations/days.js';
import type { Measured } from './measured.js';
import type { ClientCost, Projection } from './report.js';

export type Assumptions = Pick<Projection, 'sessionsPerDay' | 'tokenBudget' | 'pricePerMTok'>;

export const DEFAULT_ASSUMPTIONS = { sessionsPerDay: 10, tokenBudget: 2000 };

/** What the user gave beats what was measured, which beats the defaults. */
export function project(
  { id, startTokens }: ClientCost,
  given: Partial<Assumptions>,
  pricing: Pricing | undefined,
  measured: Measured | undefined,
): Projection {
  const {
    sessionsPerDay = measured?.sessionsPerDay ?? DEFAULT_ASSUMPTIONS.sessionsPerDay,
    tokenBudget = DEFAULT_ASSUMPTIONS.tokenBudget,
    pricePerMTok = (pricing?.usdPerMillionTokens ?? 0) * (measured?.contextsPerSession ?? 1),
  } = given;
  const tokensPerMonth = Math.round(startTokens * sessionsPerDay * DAYS_PER_MONTH);
  return {
    client: id,
    tokensPerSession: startTokens,
    sessionsPerDay,
    tokensPerDay: Math.round(startTokens * sessionsPerDay),
    tokensPerMonth,
    pricePerMTok,
    monthlyCostUsd: (tokensPerMonth * pricePerMTok) / MILLION,
    tokenBudget,
    projectedSavingPct: startTokens > tokenBudget ? (startTokens - tokenBudget) / startTokens : 0,
  };
}
