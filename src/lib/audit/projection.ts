import type { ClientCost, Projection } from './report.js';

export type Assumptions = Pick<Projection, 'sessionsPerDay' | 'tokenBudget' | 'pricePerMTok'>;

export const DEFAULT_ASSUMPTIONS: Assumptions = { sessionsPerDay: 10, tokenBudget: 2000, pricePerMTok: 15 };
export const DAYS_PER_MONTH = 30;

/** Counts the files once a session at the full input price. `History` prices them as they are really billed. */
export function project({ id, startTokens }: ClientCost, assumptions: Assumptions): Projection {
  const { sessionsPerDay, tokenBudget, pricePerMTok } = assumptions;
  const tokensPerMonth = Math.round(startTokens * sessionsPerDay * DAYS_PER_MONTH);
  return {
    client: id,
    tokensPerSession: startTokens,
    sessionsPerDay,
    tokensPerDay: Math.round(startTokens * sessionsPerDay),
    tokensPerMonth,
    pricePerMTok,
    monthlyCostUsd: (tokensPerMonth * pricePerMTok) / 1_000_000,
    tokenBudget,
    projectedSavingPct: startTokens > tokenBudget ? (startTokens - tokenBudget) / startTokens : 0,
  };
}
