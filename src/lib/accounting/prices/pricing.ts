// The one way in which a token that stands in a context becomes money: a cache write, then a read with each request.
import { costUsd, priceOf } from './prices.js';
import { tokenFactor } from './token-factor.js';

export interface Pricing {
  /** `history` is measured on the user's own requests. */
  basis: 'history' | 'assumed';
  /** With history, the model that answered most requests. */
  model: string;
  requestsPerContext: number;
  tokenFactor: number;
  /** For o200k_base tokens that stand in one context to its end. Null when the model's price is unknown. */
  usdPerMillionTokens: number | null;
}

export const MILLION = 1_000_000;
export const DEFAULT_MODEL = 'claude-sonnet-5-6';
export const DEFAULT_REQUESTS_PER_CONTEXT = 20;

export function assumedPricing(model = DEFAULT_MODEL, requestsPerContext = DEFAULT_REQUESTS_PER_CONTEXT): Pricing {
  const price = priceOf(model);
  const factor = tokenFactor(model);
  const billed = { cacheWrite5m: MILLION * factor, cacheRead: MILLION * factor * (requestsPerContext - 1) };
  const usdPerMillionTokens = price ? costUsd(price, billed) : null;
  return { basis: 'assumed', model, requestsPerContext, tokenFactor: factor, usdPerMillionTokens };
}
