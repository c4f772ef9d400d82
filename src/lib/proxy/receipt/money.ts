import type { ProviderUsage } from '../../accounting/meter/proxy-row.js';
import { type BilledTokens, costUsd, priceOf } from '../../accounting/prices/prices.js';
import { tokenFactor } from '../../accounting/prices/token-factor.js';
import { sum } from '../../base/values.js';
import type { Draft } from '../trim/drafts.js';
import type { Format } from '../trim/formats.js';
import type { Billing } from './usage.js';

type Trimming = Pick<Draft, 'tokens' | 'newTokens' | 'isFreshCut'>;

/** About the largest window. A longer prompt would have been refused, not billed. */
const MAX_PROMPT_TOKENS = 1_000_000;

const promptTokens = (bill: BilledTokens): number =>
  bill.input + bill.cacheRead + bill.cacheWrite5m + bill.cacheWrite1h;

function billOf(usage: ProviderUsage): BilledTokens {
  const cacheWrite1h = usage.cacheWrite1hTokens ?? 0;
  return {
    input: usage.inputTokens,
    cacheRead: usage.cacheReadTokens,
    cacheWrite5m: usage.cacheWriteTokens - cacheWrite1h,
    cacheWrite1h,
    output: usage.outputTokens,
  };
}

/**
 * What the request would have been billed untrimmed. Removed history would have been read from the cache, if that
 * was warm, and removed new text billed like the rest of the new text. A fresh cut also makes the provider cache
 * again the history that is left, which would otherwise have been read: that is where a loss comes from.
 */
function untrimmedBill(bill: BilledTokens, trimming: Trimming, format: Format, factor: number): BilledTokens {
  const { tokens, newTokens, isFreshCut } = trimming;
  const removed = Math.min(
    (tokens.before - tokens.after) * factor,
    Math.max(0, MAX_PROMPT_TOKENS - promptTokens(bill)),
  );
  const removedNew = Math.min((newTokens.before - newTokens.after) * factor, Math.max(0, removed));
  const removedOld = removed - removedNew;
  const writeKind = bill.cacheWrite1h > bill.cacheWrite5m ? 'cacheWrite1h' : 'cacheWrite5m';
  const newKind = bill[writeKind] > 0 ? writeKind : 'input';
  // Anthropic caches only on request; OpenAI always does.
  const caches = newKind !== 'input' || format !== 'messages';
  const wasWarm = bill.cacheRead > 0 || (isFreshCut && caches);
  const recached = isFreshCut && caches ? Math.max(0, bill[newKind] - newTokens.after * factor) : 0;

  const untrimmed = { ...bill };
  untrimmed[newKind] += removedNew - recached;
  untrimmed.cacheRead += recached;
  untrimmed[wasWarm ? 'cacheRead' : newKind] += removedOld;
  return untrimmed;
}

function billUsd(model: string, bill: BilledTokens, speed: ProviderUsage['speed']): number | undefined {
  const price = priceOf(model, promptTokens(bill), speed);
  return price && costUsd(price, bill);
}

const withoutFloatNoise = (usd: number): number => Math.round(usd * 1e9) / 1e9;

/** The cost at list prices, and the estimated saving. Neither if the model's price is unknown. */
export function moneyOf(
  model: string,
  format: Format,
  usage: ProviderUsage,
  trimming: Trimming,
  advisors: Billing['advisors'] = [],
): { costUsd: number; savedUsd: number } | undefined {
  const bill = billOf(usage);
  const cost = billUsd(model, bill, usage.speed);
  if (cost === undefined) return undefined;
  const untrimmedCost = billUsd(model, untrimmedBill(bill, trimming, format, tokenFactor(model)), usage.speed) ?? cost;
  const adviceUsd = sum(advisors, (advisor) => billUsd(advisor.model, billOf(advisor.usage), advisor.usage.speed) ?? 0);
  return { costUsd: withoutFloatNoise(cost + adviceUsd), savedUsd: withoutFloatNoise(untrimmedCost - cost) };
}
