// What a replay takes a new context to cost, harshly and mildly.
import { tokenFactor } from '../../accounting/prices/token-factor.js';
import { sum } from '../../base/values.js';
import { compactionsOf, type MeasuredCompaction } from '../../conversations/compactions.js';
import type { Thread } from '../../conversations/conversation.js';

/** What follows one compaction, in the model's own tokens. */
export interface Aftermath {
  /** What the model writes. */
  summaryTokens: number;
  /** What the new context holds above its opening: the summary, and what the client keeps and Thrift brings back. */
  carriedTokens: number;
  /** The part of its opening that is still in the cache. */
  cachedTokens: number;
  rereadTokens: number;
  extraRequests: number;
}

export interface Assumptions extends Aftermath {
  handoffTokens: number;
  /** The share of returns within a longer cache lifetime that do find the cache. */
  returnHitShare: number;
}

export interface Bounds {
  harsh: Assumptions;
  mild: Assumptions;
}

export const MIN_OWN_COMPACTIONS = 10;
const WORDS_TOKENS = { harsh: 1500, mild: 500 };
const SUMMARY_TOKENS = 3000;

/** After 82 published compactions, agents read a median of 7,000 tokens of known files again, and a tenth 25,000. */
export const PUBLISHED: Bounds = {
  harsh: {
    summaryTokens: SUMMARY_TOKENS,
    carriedTokens: SUMMARY_TOKENS + WORDS_TOKENS.harsh,
    cachedTokens: 0,
    rereadTokens: 40_000,
    extraRequests: 10,
    handoffTokens: 4000,
    returnHitShare: 0.8,
  },
  mild: {
    summaryTokens: SUMMARY_TOKENS,
    carriedTokens: SUMMARY_TOKENS + WORDS_TOKENS.mild,
    cachedTokens: 0,
    rereadTokens: 17_500,
    extraRequests: 3,
    handoffTokens: 2400,
    returnHitShare: 1,
  },
};

/** A conversation that begins larger than this has inherited a context. */
const MAX_OPENING_TOKENS = 60_000;
/** A compaction shortly before the end shows too little of what follows. */
const MIN_REQUESTS_AFTER = 10;

/** What every new context of the conversation begins with: the client's prompt, its tools and the instructions. */
export function openingOf({ requests }: Thread): number {
  return requests.reduce((least, { contextTokens }) => Math.min(least, contextTokens || least), MAX_OPENING_TOKENS);
}

export function aftermathOf(compaction: MeasuredCompaction, openingTokens: number): Aftermath {
  const { after, summaryRequest, summaryTokens, rereads, rereadTokens } = compaction;
  const factor = tokenFactor(after?.model ?? '');
  return {
    summaryTokens: summaryRequest?.billed.output ?? (summaryTokens * factor || SUMMARY_TOKENS),
    carriedTokens: Math.max(0, (after?.contextTokens ?? 0) - openingTokens),
    cachedTokens: after?.billed.cacheRead ?? 0,
    rereadTokens: rereadTokens * factor,
    extraRequests: rereads.filter((tokens) => tokens > 0).length,
  };
}

/** Without what hooks brought back, which `boundsFrom` adds to all alike. */
export function aftermathsIn(thread: Thread): Aftermath[] {
  const openingTokens = openingOf(thread);
  return compactionsOf(thread).flatMap((compaction) => {
    const { after, rereads, hookTokens } = compaction;
    if (!after || after.isCopy || rereads.length < MIN_REQUESTS_AFTER) return [];
    return aftermathOf(compaction, openingTokens + hookTokens * tokenFactor(after.model));
  });
}

/** Rounded, so that one more compaction seldom outdates the replays that are kept. */
const rounded = (value: number): number => Number(value.toPrecision(2));

/** From the user's own compactions where there are enough: mild is their mean, and harsh their 90th percentile. */
export function boundsFrom(own: readonly Aftermath[]): Bounds {
  if (own.length < MIN_OWN_COMPACTIONS) return PUBLISHED;
  const mean = (name: keyof Aftermath): number => rounded(sum(own, (one) => one[name]) / own.length);
  const high = (name: keyof Aftermath): number => {
    const sorted = own.map((one) => one[name]).sort((a, b) => a - b);
    return Math.max(mean(name), rounded(sorted[Math.floor(0.9 * sorted.length)] ?? 0));
  };
  const measured = (bound: keyof Bounds, reading: typeof mean): Assumptions => ({
    ...PUBLISHED[bound],
    summaryTokens: mean('summaryTokens'),
    carriedTokens: mean('carriedTokens') + WORDS_TOKENS[bound],
    cachedTokens: mean('cachedTokens'),
    rereadTokens: reading('rereadTokens'),
    extraRequests: reading('extraRequests'),
  });
  return { harsh: measured('harsh', high), mild: measured('mild', mean) };
}
