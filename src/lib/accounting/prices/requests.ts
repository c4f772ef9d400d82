// What a recorded request cost, and how the instruction files fared in it.
import { grouped, sum } from '../../base/values.js';
import { findClient } from '../../clients/registry.js';
import { CACHE_LIFETIME_MS } from '../../clients/tuning-format.js';
import type { Billed, Conversation, Request, Thread } from '../../conversations/conversation.js';
import { dayOf, timeZoneKey } from '../../conversations/days.js';
import { costUsd, type ModelPrice, priceOf } from './prices.js';
import { MILLION, type Pricing } from './pricing.js';
import { tokenFactor } from './token-factor.js';

export function priceFor({ model, contextTokens, speed }: Billed): ModelPrice | undefined {
  return priceOf(model, contextTokens, speed);
}

/** Undefined if the model's price is unknown. */
export function billedUsd(request: Billed): number | undefined {
  const price = priceFor(request);
  return price && costUsd(price, request.billed);
}

export function whyCacheWasLost(
  request: Pick<Request, 'at' | 'model'>,
  previous: Pick<Request, 'at' | 'model' | 'cacheLifetime'>,
): 'afterModelChange' | 'afterPause' | undefined {
  if (request.at - previous.at > CACHE_LIFETIME_MS[previous.cacheLifetime]) return 'afterPause';
  return request.model === previous.model ? undefined : 'afterModelChange';
}

/** How one o200k_base token of an instruction file fared in a conversation's requests to one model on one day. */
export interface Standing {
  day: string;
  model: string;
  isPriced: boolean;
  /** With those that carry no instruction files. */
  requests: number;
  contexts: number;
  writes: number;
  reads: number;
  usdPerToken: number;
}

/** Instructions are written to the cache in a new context, for another model, and after a pause. */
export function standingCost(
  request: Request,
  previous: Request | undefined,
): { isRead: boolean; usdPerToken: number } {
  const isWarm = request.billed.cacheRead > request.contextTokens / 2;
  const isRead = previous !== undefined && (isWarm || !whyCacheWasLost(request, previous));
  const kind = isRead ? 'cacheRead' : request.cacheLifetime === '1h' ? 'cacheWrite1h' : 'cacheWrite5m';
  return { isRead, usdPerToken: ((priceFor(request)?.[kind] ?? 0) * tokenFactor(request.model)) / MILLION };
}

function standingIn({ requests, compactions }: Thread, carriesInstructions: boolean): Standing[] {
  const openings = new Set(compactions.map(({ requestIndex }) => requestIndex));
  const rows = new Map<string, Standing>();
  for (const [index, request] of requests.entries()) {
    if (request.isCopy) continue;
    const of = { day: dayOf(request.at), model: request.model, isPriced: priceFor(request) !== undefined };
    const key = JSON.stringify(of);
    const row = rows.get(key) ?? { ...of, requests: 0, contexts: 0, writes: 0, reads: 0, usdPerToken: 0 };
    rows.set(key, row);
    row.requests++;
    if (!carriesInstructions) continue;
    const previous = openings.has(index) ? undefined : requests[index - 1];
    const { isRead, usdPerToken } = standingCost(request, previous);
    if (!previous) row.contexts++;
    row[isRead ? 'reads' : 'writes']++;
    row.usdPerToken += usdPerToken;
  }
  return [...rows.values()];
}

/** Some sub-agents get none. */
export function carriesInstructions({ client, agentType = '' }: Conversation): boolean {
  return !findClient(client)?.agents?.bare.includes(agentType);
}

export function standingOf(conversation: Conversation): Standing[] {
  return conversation.remember('standing', timeZoneKey(), (it) => standingIn(it, carriesInstructions(conversation)));
}

/** The requests that carried the instruction files. */
export const carriersOf = (rows: readonly Standing[]): number => sum(rows, ({ writes, reads }) => writes + reads);

/** Undefined if no request had a known price. */
export function pricingOf(rows: readonly Standing[]): Pricing | undefined {
  const priced = rows.filter(({ isPriced }) => isPriced);
  const [usual] = [...grouped(priced, ({ model }) => model)].sort(([, a], [, b]) => carriersOf(b) - carriersOf(a));
  if (!usual || carriersOf(priced) === 0) return undefined;
  // A fork carries on its parent's context, and opens none.
  const contexts = sum(rows, (row) => row.contexts);
  const requestsPerContext = carriersOf(rows) / Math.max(1, contexts);
  const usdPerRequest = sum(priced, (row) => row.usdPerToken) / carriersOf(priced);
  return {
    basis: 'history',
    model: usual[0],
    requestsPerContext,
    tokenFactor: tokenFactor(usual[0]),
    usdPerMillionTokens: MILLION * usdPerRequest * requestsPerContext,
  };
}
