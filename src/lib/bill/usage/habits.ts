// What compacting earlier, or before a pause, would have saved.
import { costUsd } from '../../accounting/prices/prices.js';
import { priceFor, whyCacheWasLost } from '../../accounting/prices/requests.js';
import type { Request } from '../../conversations/conversation.js';
import type { Rates } from './context.js';
import { type Count, noTokens } from './tally.js';

export const COMPACT_AT_TOKENS = 150_000;
/** An imagined compaction writes this much, and the agent then reads so much again. */
const SUMMARY_TOKENS = 4000;
const REREAD_TOKENS = 20_000;

/** For one conversation, given its requests in order. */
export class Habits {
  /** What the imagined compactions have taken out of the context. */
  #droppedTokens = 0;

  send(
    request: Request,
    previous: Request | undefined,
    { readUsd, freshUsd }: Rates,
    openingTokens: number,
    row: { count(name: Count, amount: number): void },
  ): void {
    const { contextTokens, billed } = request;
    if (!previous) this.#droppedTokens = 0;
    if (previous && whyCacheWasLost(request, previous) === 'afterPause') {
      const resent = Math.min(previous.contextTokens, contextTokens);
      const spared = resent - Math.max(billed.cacheRead, openingTokens) - SUMMARY_TOKENS - REREAD_TOKENS;
      row.count('compactingBeforePausesSavesUsd', Math.max(0, spared * freshUsd - summaryUsd(request, resent)));
    }
    const keptTokens = openingTokens + SUMMARY_TOKENS + REREAD_TOKENS;
    const dropped = Math.min(this.#droppedTokens, Math.max(0, contextTokens - keptTokens));
    const read = Math.min(dropped, billed.cacheRead);
    row.count('compactingSavesUsd', read * readUsd + (dropped - read) * freshUsd);
    const size = contextTokens - dropped;
    if (size < Math.max(COMPACT_AT_TOKENS, 2 * keptTokens)) return;
    row.count('compactingSavesUsd', -summaryUsd(request, size) - keptTokens * freshUsd);
    this.#droppedTokens = contextTokens - keptTokens;
  }
}

function summaryUsd(request: Request, contextTokens: number): number {
  return costUsd(priceFor(request) ?? noTokens(), { cacheRead: contextTokens, output: SUMMARY_TOKENS });
}
