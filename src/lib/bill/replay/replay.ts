// What a recorded conversation would have cost under other settings. It adds the same text in the same requests;
// only the size of the context and what the cache holds of it change. With an empty scenario it gives the bill.
import { costUsd } from '../../accounting/prices/prices.js';
import { CACHE_LIFETIME_MS, type CacheLifetime, MIN_HELD_TOKENS } from '../../clients/tuning-format.js';
import type { Request } from '../../conversations/conversation.js';
import type { Aftermath, Assumptions } from './assumptions.js';
import type { Course, Restart, Step } from './steps.js';

/** Points are in tokens of context, by model. */
export interface Scenario {
  compactAt?: Record<string, number>;
  /** The points under which it was recorded. With them, the compactions that they caused and all handoffs are taken out. */
  recordedAt?: Record<string, number>;
  cacheLifetime?: CacheLifetime;
  /** The user starts afresh from a handoff when the cache has expired and at least this long has passed. */
  handsOffAfterMs?: number;
  /** The requests for a summary, in a client where they cannot use the cache. */
  uncachedSummaries?: number;
}

export interface Outcome {
  usd: number;
  /** Those that it made, less the recorded ones that it did without. */
  moreCompactions: number;
  handoffs: number;
}

/** A new context that is not well below the old one would be compacted again at once. */
const MAX_KEPT_SHARE = 0.75;
/** A compaction that a point caused follows a request of about its size: the smaller is this share of the larger. */
const NEAR_SHARE = 0.75;
/** A context that shrinks by less has lost its latest thinking. A greater loss may be of text that the replay has dropped. */
const SMALL_SHRINK_SHARE = 0.1;
const OUTPUT_OF_EXTRA_REQUEST = 150;

const wasCached = (request: Request, previous: Request): boolean =>
  request.billed.cacheRead > Math.min(previous.contextTokens, request.contextTokens) / 2;

class Replay {
  readonly outcome: Outcome = { usd: 0, moreCompactions: 0, handoffs: 0 };
  /** The context of the last request. */
  #sentTokens = 0;
  /** The last recorded restart did not happen, so neither does the reading again after it. */
  #hasSkippedRestart = false;
  /** Where the client was seen to compact by itself, which no higher setting would put off. */
  #fullTokens = Infinity;
  /** Of the recorded compaction that the replay has already made, earlier. */
  #broughtForward: Aftermath | undefined;

  constructor(
    private readonly openingTokens: number,
    private readonly scenario: Scenario,
    private readonly assumed: Assumptions,
  ) {}

  get #handoff(): Aftermath {
    return { ...this.assumed, carriedTokens: this.assumed.handoffTokens };
  }

  take(step: Step): void {
    const { request, previous, restart } = step;
    if (!previous) {
      this.#send(step, request.contextTokens, this.#isShortened(request) ? 0 : request.billed.cacheRead);
    } else if (!restart) {
      this.#goOn(step, previous, request.contextTokens - previous.contextTokens);
    } else if (this.#skips(restart, previous)) {
      this.#hasSkippedRestart = true;
      if (restart.cause !== 'handoff') this.#countCompaction(step, previous.contextTokens, restart.summaryTokens, -1);
      this.#goOn(step, previous, previous.billed.output);
    } else {
      if (this.#sentTokens !== previous.contextTokens) {
        this.#countCompaction(step, previous.contextTokens, restart.summaryTokens, -1);
        this.#countCompaction(step, this.#sentTokens, restart.summaryTokens, 1);
      }
      this.#hasSkippedRestart = false;
      this.#fullTokens = Infinity;
      this.#send(step, request.contextTokens, request.billed.cacheRead);
    }
  }

  #skips({ cause }: Restart, { model, contextTokens }: Request): boolean {
    if (cause === 'user') return false;
    if (cause === 'handoff') return this.scenario.recordedAt !== undefined;
    const recordedAt = this.scenario.recordedAt?.[model] ?? Infinity;
    const isPutOff = recordedAt < (this.scenario.compactAt?.[model] ?? 0);
    const isNear = Math.min(contextTokens, recordedAt) >= NEAR_SHARE * Math.max(contextTokens, recordedAt);
    if (isPutOff && isNear) return true;
    if (cause !== 'full' || this.#sentTokens >= contextTokens) return false;
    this.#fullTokens = contextTokens;
    return true;
  }

  #goOn(step: Step, previous: Request, recordedGrowth: number): void {
    const { request } = step;
    const { assumed } = this;
    const unreadTokens = this.#hasSkippedRestart ? Math.min(step.rereadTokens, Math.max(0, recordedGrowth)) : 0;
    const growth = recordedGrowth - unreadTokens;
    const size = this.#grown(growth, request, previous);
    const readTokens = Math.min(size, this.#cachedTokens(step, previous));
    const renewed = ({ carriedTokens, rereadTokens }: Aftermath): number =>
      this.openingTokens + carriedTokens + rereadTokens + Math.max(0, growth);
    // A compaction that only comes earlier than a recorded one costs what that one did.
    const coming = step.comingAftermath === this.#broughtForward ? undefined : step.comingAftermath;
    const aftermath = coming ?? assumed;

    if (this.#handsOff(request, previous) && renewed(this.#handoff) < size) {
      if (step.isCounted) this.outcome.handoffs++;
      this.#begin(step, renewed(this.#handoff), assumed, readTokens);
    } else if (this.#isFull(request, size) && renewed(aftermath) < MAX_KEPT_SHARE * size) {
      const cachedShare = Math.min(1, readTokens / (this.#sentTokens || 1));
      this.#countCompaction(step, this.#sentTokens, aftermath.summaryTokens, 1, cachedShare);
      this.#begin(step, renewed(aftermath), aftermath, readTokens);
      this.#broughtForward = step.comingAftermath;
    } else if (unreadTokens > 0) {
      // One of the extra requests, as `aftermathOf` counts them. Only what else it added is still paid for.
      this.#charge(step, size, Math.max(0, size - this.#sentTokens), 0, request.billed.output);
      this.#sentTokens = size;
    } else {
      this.#send(step, size, readTokens);
    }
  }

  #grown(growth: number, request: Request, previous: Request): number {
    const sent = this.#sentTokens;
    const isSmall = -growth < SMALL_SHRINK_SHARE * previous.contextTokens;
    if (isSmall) return Math.max(sent + growth, Math.min(this.openingTokens, request.contextTokens));
    return Math.max(sent + growth, Math.min(sent, request.contextTokens));
  }

  #cachedTokens({ request, restart }: Step, previous: Request): number {
    const { cacheRead } = request.billed;
    const awayMs = request.at - previous.at;
    const lifetime = this.scenario.cacheLifetime ?? previous.cacheLifetime;
    const isKept = awayMs <= CACHE_LIFETIME_MS[lifetime] && request.model === previous.model;
    const hadExpired = awayMs > CACHE_LIFETIME_MS[previous.cacheLifetime];
    if (restart) return isKept ? this.#sentTokens : cacheRead;
    if (this.#isShortened(previous) && !isKept && !hadExpired) return 0;
    if (wasCached(request, previous)) return Math.max(0, cacheRead + this.#sentTokens - previous.contextTokens);
    const regainedShare = isKept && hadExpired ? this.assumed.returnHitShare : 0;
    return cacheRead + regainedShare * Math.max(0, this.#sentTokens - cacheRead);
  }

  #isShortened({ cacheLifetime }: Request): boolean {
    return this.scenario.cacheLifetime === '5m' && cacheLifetime === '1h';
  }

  #handsOff(request: Request, previous: Request): boolean {
    const { handsOffAfterMs, cacheLifetime = previous.cacheLifetime } = this.scenario;
    if (handsOffAfterMs === undefined || !request.isPrompted || this.#sentTokens <= MIN_HELD_TOKENS) return false;
    return request.at - previous.at > Math.max(handsOffAfterMs, CACHE_LIFETIME_MS[cacheLifetime]);
  }

  #isFull({ model }: Request, size: number): boolean {
    return size >= Math.min(this.scenario.compactAt?.[model] ?? Infinity, this.#fullTokens);
  }

  /** Counts the request for the summary, or with a `sign` of -1 takes it back. */
  #countCompaction(step: Step, contextTokens: number, summaryTokens: number, sign: 1 | -1, cachedShare = 1): void {
    const price = step.isCounted && step.priceAt(contextTokens);
    if (step.isCounted) this.outcome.moreCompactions += sign;
    if (!price) return;
    const { uncachedSummaries } = this.scenario;
    const cacheRead = uncachedSummaries ? 0 : contextTokens * cachedShare;
    const oneUsd = costUsd(price, { cacheRead, input: contextTokens - cacheRead, output: summaryTokens });
    this.outcome.usd += sign * (uncachedSummaries ?? 1) * oneUsd;
  }

  /** A new context is written to the cache, and the agent needs more requests to find its way again. */
  #begin(step: Step, size: number, { extraRequests, cachedTokens }: Aftermath, readTokens: number): void {
    this.#send(step, size, Math.min(cachedTokens, readTokens, this.openingTokens));
    this.#charge(step, size, 0, extraRequests * size, extraRequests * OUTPUT_OF_EXTRA_REQUEST);
  }

  #send(step: Step, size: number, readTokens: number): void {
    this.#charge(step, size, size - readTokens, readTokens, step.request.billed.output);
    this.#sentTokens = size;
  }

  /** Fresh tokens are plain input or go to the cache, as in the recorded request. */
  #charge({ request, isCounted, priceAt }: Step, size: number, fresh: number, cacheRead: number, output: number): void {
    const price = isCounted && priceAt(size);
    if (!price) return;
    const { billed, cacheLifetime } = request;
    const recordedWrites = billed.cacheWrite5m + billed.cacheWrite1h;
    const input = recordedWrites > 0 ? Math.min(fresh, billed.input) : fresh;
    const lifetime = this.scenario.cacheLifetime ?? cacheLifetime;
    const recordedShare = billed.cacheWrite1h / (recordedWrites || 1);
    const longShare = lifetime === cacheLifetime ? recordedShare : Number(lifetime === '1h');
    const cacheWrite1h = (fresh - input) * longShare;
    const cacheWrite5m = fresh - input - cacheWrite1h;
    this.outcome.usd += costUsd(price, { input, cacheRead, cacheWrite5m, cacheWrite1h, output });
  }
}

export function replay({ steps, openingTokens }: Course, scenario: Scenario, assumed: Assumptions): Outcome {
  const run = new Replay(openingTokens, scenario, assumed);
  for (const step of steps) run.take(step);
  return run.outcome;
}
