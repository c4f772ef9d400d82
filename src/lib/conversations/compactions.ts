// What a conversation's compactions took away, and what came back after them.
import { sum } from '../base/values.js';
import type { Addition, Aside, Compaction, Request, Source, Thread } from './conversation.js';

/** Its estimates are in o200k_base tokens. */
export interface MeasuredCompaction extends Compaction {
  /** The last request before it, and the first after it. */
  before?: Request;
  after?: Request;
  /** The request that wrote the summary, where the client records it. */
  summaryRequest?: Aside;
  summaryTokens: number;
  /** What hooks added to the first request after it. */
  hookTokens: number;
  /** Files that had been read before it, and were read again soon after. */
  rereadTokens: number;
  /** The same for each of the first requests after it. */
  rereads: number[];
}

export const REREAD_WITHIN_REQUESTS = 30;
/** The answer to the summary request may be written down a moment after the compaction. */
const SUMMARY_LAG_MS = 5000;

const addedIn = (requests: readonly Request[]): Addition[] => requests.flatMap(({ added }) => added);
const tokensOf = (added: readonly Addition[], isWanted: (source: Source) => boolean): number =>
  sum(added, ({ source, tokens }) => (isWanted(source) ? tokens : 0));

export function compactionsOf({ requests, compactions, asides }: Thread): MeasuredCompaction[] {
  const summaries = asides.filter(({ purpose }) => purpose === 'summary');
  const known = new Set<string | undefined>();
  return compactions.map((compaction, index) => {
    const { requestIndex, at = Number.POSITIVE_INFINITY } = compaction;
    const [previous, next] = [compactions[index - 1], compactions[index + 1]];
    for (const { source } of addedIn(requests.slice(previous?.requestIndex ?? 0, requestIndex))) {
      if (source.is === 'read') known.add(source.file);
    }
    const end = Math.min(requestIndex + REREAD_WITHIN_REQUESTS, next?.requestIndex ?? requests.length);
    const [before, after] = [requests[requestIndex - 1], requests[requestIndex]];
    const since = (previous?.at ?? Number.NEGATIVE_INFINITY) + SUMMARY_LAG_MS;
    const inTime = summaries.filter((request) => request.at <= at + SUMMARY_LAG_MS);
    const summaryRequest = inTime.findLast((request) => request.at > since) ?? inTime[0];
    summaries.splice(0, summaryRequest ? summaries.indexOf(summaryRequest) + 1 : 0);
    const rereads = requests
      .slice(requestIndex, end)
      .map(({ added }) => tokensOf(added, ({ is, file }) => is === 'read' && known.has(file)));
    return {
      ...compaction,
      before,
      after,
      summaryRequest,
      summaryTokens: tokensOf(after?.added ?? [], ({ is }) => is === 'summary'),
      hookTokens: tokensOf(after?.added ?? [], ({ cause }) => cause === 'hooks'),
      rereadTokens: sum(rereads, (tokens) => tokens),
      rereads,
    };
  });
}
