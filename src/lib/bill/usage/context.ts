// Divides each request's prompt among what put it there. The provider's counts are the truth: texts only say how
// to share out what the prompt grew by, and growth that no text accounts for is `other`.
import { sum } from '../../base/values.js';
import type { Addition, Cause, Request, Source } from '../../conversations/conversation.js';
import { type Charge, Shares } from './shares.js';

/** For one token of a request that is read from the cache, and for one that is not. */
export interface Rates {
  readUsd: number;
  freshUsd: number;
}

/** How far a text's real size may lie from its estimate before the difference is taken for something else. */
const TOLERANCE = { least: 0.4, most: 1.6 };
const WRAPPER_TOKENS = 40;
/** The most of a context's first request that is taken for the client's own text, where that is not recorded. */
const MAX_UNRECORDED_SYSTEM_TOKENS = 40_000;
const STANDING: readonly Cause[] = ['system', 'instructions', 'skills', 'mcp'];

export const REPLY: Source = { cause: 'output' };
export const UNEXPLAINED: Source = { cause: 'other' };
const UNRECORDED: Source = { cause: 'system' };
const LARGE_OPENING: Source = { cause: 'other', name: 'in first requests' };

const tokensIn = (parts: readonly Addition[]): number => sum(parts, ({ tokens }) => tokens);
const scaled = (parts: readonly Addition[], factor: number): Addition[] =>
  parts.map(({ source, tokens }) => ({ source, tokens: tokens * factor }));

const unmeasuredIn = ({ added }: Request): Source | undefined =>
  added.find(({ source }) => source.is === 'unmeasured')?.source;

/** Older clients record the count that a reply began with, of a few tokens, and never the final one. */
export const isOutputUnrecorded = ({ billed, replyTokens }: Request): boolean =>
  billed.output < replyTokens * TOLERANCE.least;

export class Context {
  /** The size of its first request. */
  openingTokens = 0;
  readonly #standing: Shares;
  readonly #conversation: Shares;
  #previous: Request | undefined;
  /** The model's tokens for each o200k_base token, as the opening request shows it. */
  #factor = 1;
  #opening: Addition[] = [];

  constructor(private readonly charge: Charge) {
    this.#standing = new Shares(charge);
    this.#conversation = new Shares(charge);
  }

  /** Charges all that is still owed. */
  settle(): void {
    this.#standing.settle();
    this.#conversation.settle();
  }

  compact(): void {
    this.#standing.shrink(0);
    this.#conversation.shrink(0);
    this.#previous = undefined;
  }

  /** The cache holds a prompt's beginning: the client's own text, then what was sent before, then what is new. */
  send(request: Request, assumedFactor: number, { readUsd, freshUsd }: Rates): void {
    const previous = this.#previous;
    const parts = previous ? this.#growth(request, previous) : this.#open(request, assumedFactor);
    const late = previous ? parts : parts.filter(({ source }) => source.cause !== 'system');
    const earlyTokens = request.contextTokens - tokensIn(late);
    const rateOf = (readTokens: number, tokens: number): number =>
      freshUsd + (readUsd - freshUsd) * (tokens > 0 ? Math.min(1, Math.max(0, readTokens) / tokens) : 0);
    const earlyUsd = rateOf(request.billed.cacheRead, earlyTokens);
    const lateUsd = rateOf(request.billed.cacheRead - earlyTokens, tokensIn(late));

    for (const { source, tokens } of parts) {
      (STANDING.includes(source.cause) ? this.#standing : this.#conversation).add(source, tokens);
    }
    this.#standing.send(earlyUsd);
    this.#conversation.send(earlyUsd);
    for (const { source, tokens } of late) this.charge(source, 0, tokens * (lateUsd - earlyUsd));
    this.#previous = request;
  }

  #open({ added, contextTokens }: Request, assumedFactor: number): Addition[] {
    const hasSystem = added.some(({ source }) => source.is === 'system-prompt');
    // What a client does not record again after a compaction is still there.
    const recorded = new Set(added.map(({ source }) => source.cause));
    const kept = this.#opening.filter(
      ({ source }) => !(source.cause === 'system' ? hasSystem : recorded.has(source.cause)),
    );
    const room = Math.max(0, contextTokens - tokensIn(kept));
    const estimate = tokensIn(added);
    const fitted = Math.min(room / (estimate || 1), assumedFactor * (hasSystem ? TOLERANCE.most : 1));
    this.#factor = fitted < TOLERANCE.least ? assumedFactor : fitted;

    const rest = room - estimate * fitted;
    const unrecorded = hasSystem ? 0 : Math.min(rest, MAX_UNRECORDED_SYSTEM_TOKENS);
    // A server's summary is encrypted. After any other, an older client adds recent files without a record.
    const lacksSummary = this.openingTokens > 0 && !recorded.has('output');
    const parts = [
      ...scaled(kept, Math.min(1, contextTokens / (tokensIn(kept) || 1))),
      ...scaled(added, fitted),
      { source: lacksSummary ? REPLY : UNRECORDED, tokens: unrecorded },
      { source: LARGE_OPENING, tokens: rest - unrecorded },
    ].filter(({ tokens }) => tokens > 0);
    if (this.openingTokens === 0) this.#opening = parts.filter(({ source }) => STANDING.includes(source.cause));
    this.openingTokens = contextTokens;
    return parts;
  }

  #growth(request: Request, previous: Request): Addition[] {
    const growth = request.contextTokens - previous.contextTokens;
    const isEstimated = isOutputUnrecorded(previous);
    const replyTokens = isEstimated ? 0 : previous.billed.output;
    const texts = isEstimated ? [{ source: REPLY, tokens: previous.replyTokens }, ...request.added] : request.added;
    const estimate = tokensIn(texts) * this.#factor;
    const hasLostText = growth < estimate * TOLERANCE.least;
    const reply = replyTokens * (hasLostText ? 1 : Math.min(1, growth / (estimate + replyTokens || 1)));
    const most = estimate * TOLERANCE.most + texts.length * WRAPPER_TOKENS;
    const added = hasLostText || estimate === 0 ? estimate : Math.min(growth - reply, most);

    const parts = [{ source: REPLY, tokens: reply }, ...scaled(texts, (this.#factor * added) / (estimate || 1))];
    const rest = growth - reply - added;
    const all = hasLostText
      ? this.#lose(-rest, parts)
      : [...parts, { source: unmeasuredIn(request) ?? UNEXPLAINED, tokens: rest }];
    return all.filter(({ tokens }) => tokens > 0);
  }

  /** The client cleared old results or thinking, or the user went back. Which part went is not recorded. */
  #lose(lostTokens: number, arriving: readonly Addition[]): Addition[] {
    const conversationTokens = this.#conversation.tokens + tokensIn(arriving);
    const losesStanding = conversationTokens <= lostTokens;
    const left = Math.max(0, 1 - lostTokens / (conversationTokens + (losesStanding ? this.#standing.tokens : 0) || 1));
    this.#conversation.shrink(left);
    if (losesStanding) this.#standing.shrink(left);
    return scaled(arriving, left);
  }
}
