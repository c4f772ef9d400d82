// What a request's place in its conversation cost: a lost cache, a compaction, and compacting too late.
import { costUsd, type ModelPrice } from '../../accounting/prices/prices.js';
import { MILLION } from '../../accounting/prices/pricing.js';
import type { BilledTokens } from '../../clients/transcript-format.js';
import type { Count } from './tally.js';

export interface Request {
  at: number;
  model: string;
  tokenFactor: number;
  promptTokens: number;
  billed: BilledTokens;
  cacheLifetime: '5m' | '1h';
  /** All 0 if it is unknown. */
  price: ModelPrice;
  /** For one token that is not read from the cache, at this request's mix of input and writes. */
  freshUsd: number;
  readUsd: number;
}

type Add = (count: Count, amount: number) => void;

export const COMPACT_AT_TOKENS = 150_000;
/** An imagined compaction writes this much, and the agent then reads so much again. */
const SUMMARY_TOKENS = 4000;
const REREAD_TOKENS = 20_000;
const CACHE_LIFETIME_MS = { '5m': 5 * 60_000, '1h': 60 * 60_000 };
/** Providers cache in blocks, so a little of the last prompt is often paid for again. */
const MIN_REWRITE = { tokens: 2048, share: 0.2 };

/** For one conversation, given its requests in order. */
export class Habits {
  #previous: Request | undefined;
  #compacted: Request | undefined;
  #summaryTokens = 0;
  #usesCache = false;
  /** What the imagined compactions have taken out of the context. */
  #droppedTokens = 0;

  /** @param carriesInstructions false for a sub-agent that gets none. */
  constructor(private readonly carriesInstructions: boolean) {}

  compact(): void {
    [this.#compacted, this.#previous, this.#droppedTokens] = [this.#previous, undefined, 0];
    this.#summaryTokens = 0;
  }

  addSummary(tokens: number): void {
    this.#summaryTokens += tokens;
  }

  send(request: Request, openingTokens: number, add: Add): void {
    const previous = this.#previous;
    this.#usesCache ||= request.billed.input < request.promptTokens;
    if (this.carriesInstructions) this.#countStanding(request, add);
    if (this.#compacted) this.#countCompaction(request, this.#compacted, add);
    if (previous && this.#usesCache) countRewrite(request, previous, openingTokens, add);
    this.#imagineCompacting(request, openingTokens, add);
    [this.#previous, this.#compacted] = [request, undefined];
  }

  /** Instructions are written to the cache in a new context, for another model, and after a pause. */
  #countStanding(request: Request, add: Add): void {
    const previous = this.#previous;
    const isRead = previous && (!whyLost(request, previous) || request.billed.cacheRead > request.promptTokens / 2);
    const { price, cacheLifetime } = request;
    const writeRate = cacheLifetime === '1h' ? price.cacheWrite1h : price.cacheWrite5m;
    if (!previous) add('contexts', 1);
    add(isRead ? 'standingReads' : 'standingWrites', 1);
    add('standingUsdPerToken', ((isRead ? price.cacheRead : writeRate) * request.tokenFactor) / MILLION);
  }

  #countCompaction(request: Request, last: Request, add: Add): void {
    add('compactions', 1);
    add('compactionsUsd', (request.promptTokens - request.billed.cacheRead) * request.freshUsd);
    const output = this.#summaryTokens * last.tokenFactor;
    add('summariesUsd', costUsd(last.price, { cacheRead: last.promptTokens, output }));
  }

  #imagineCompacting(request: Request, openingTokens: number, add: Add): void {
    const { promptTokens, billed, readUsd, freshUsd } = request;
    const keptTokens = openingTokens + SUMMARY_TOKENS + REREAD_TOKENS;
    const dropped = Math.min(this.#droppedTokens, Math.max(0, promptTokens - keptTokens));
    const read = Math.min(dropped, billed.cacheRead);
    add('compactingSavesUsd', read * readUsd + (dropped - read) * freshUsd);
    const size = promptTokens - dropped;
    if (size < Math.max(COMPACT_AT_TOKENS, 2 * keptTokens)) return;
    add('compactingSavesUsd', -summaryUsd(request, size) - keptTokens * freshUsd);
    this.#droppedTokens = promptTokens - keptTokens;
  }
}

function summaryUsd({ price }: Request, contextTokens: number): number {
  return costUsd(price, { cacheRead: contextTokens, output: SUMMARY_TOKENS });
}

function whyLost(request: Request, previous: Request): 'afterModelChange' | 'afterPause' | undefined {
  if (request.at - previous.at > CACHE_LIFETIME_MS[previous.cacheLifetime]) return 'afterPause';
  return request.model === previous.model ? undefined : 'afterModelChange';
}

function countRewrite(request: Request, previous: Request, openingTokens: number, add: Add): void {
  const resent = Math.min(previous.promptTokens, request.promptTokens);
  const missed = resent - request.billed.cacheRead;
  if (missed < Math.max(MIN_REWRITE.tokens, resent * MIN_REWRITE.share)) return;
  const why = whyLost(request, previous) ?? 'unexplained';
  add(why, 1);
  add(`${why}Usd`, missed * (request.freshUsd - request.readUsd));
  if (why !== 'afterPause') return;
  const spared = Math.min(missed, resent - openingTokens) - SUMMARY_TOKENS - REREAD_TOKENS;
  add('compactingBeforePausesSavesUsd', Math.max(0, spared * request.freshUsd - summaryUsd(request, resent)));
}
