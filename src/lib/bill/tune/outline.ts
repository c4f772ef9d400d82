// The little that `tune` needs of every conversation, whether or not it is replayed.
import { billedUsd } from '../../accounting/prices/requests.js';
import { grouped, sum } from '../../base/values.js';
import type { CacheLifetime } from '../../clients/tuning-format.js';
import type { Conversation, Thread } from '../../conversations/conversation.js';
import { dayOf, timeZoneKey } from '../../conversations/days.js';
import { type Aftermath, aftermathsIn } from '../replay/assumptions.js';
import { isCounted } from '../replay/steps.js';

export interface Outline {
  /** These four are of the period. */
  usd: number;
  requests: number;
  pricedRequests: number;
  days: string[];
  /** Of its first and last request of its own. */
  startedAt: number;
  endedAt: number;
  peakTokens: number;
  windowTokens?: number;
  /** The most used first. */
  models: string[];
  lastCacheLifetime?: CacheLifetime;
  /** Its first request carried something that Thrift brought back. */
  beginsWithRecord: boolean;
  aftermaths: Aftermath[];
}

export interface Session {
  conversation: Conversation;
  outline: Outline;
}

function outlineOf(thread: Thread, since: string | undefined): Outline {
  const { requests, asides, windowTokens } = thread;
  const own = requests.filter(({ isCopy }) => !isCopy);
  const counted = [...requests, ...asides].filter((request) => isCounted(request, since));
  const prices = counted.flatMap((request) => billedUsd(request) ?? []);
  const byUse = [...grouped(requests, ({ model }) => model)].sort(([, a], [, b]) => b.length - a.length);
  return {
    usd: sum(prices, (usd) => usd),
    requests: counted.length,
    pricedRequests: prices.length,
    days: [...new Set(counted.map(({ at }) => dayOf(at)))],
    startedAt: own[0]?.at ?? 0,
    endedAt: own.at(-1)?.at ?? 0,
    peakTokens: requests.reduce((peak, { contextTokens }) => Math.max(peak, contextTokens), 0),
    windowTokens,
    models: byUse.map(([model]) => model),
    lastCacheLifetime: own.at(-1)?.cacheLifetime,
    beginsWithRecord: own[0]?.added.some(({ source }) => source.is === 'recall') ?? false,
    aftermaths: aftermathsIn(thread),
  };
}

export function sessionOf(conversation: Conversation, since: string | undefined): Session {
  const outline = conversation.remember('outline', [since, timeZoneKey()], (thread) => outlineOf(thread, since));
  return { conversation, outline };
}

export const isMain = ({ conversation }: Session): boolean => conversation.agentType === undefined;
