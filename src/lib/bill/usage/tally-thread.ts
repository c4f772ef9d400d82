// Gives each billed token of one conversation to its cause.
import { costUsd } from '../../accounting/prices/prices.js';
import { MILLION } from '../../accounting/prices/pricing.js';
import { billedUsd, priceFor, whyCacheWasLost } from '../../accounting/prices/requests.js';
import { tokenFactor } from '../../accounting/prices/token-factor.js';
import type { Contents } from '../../clients/contents-format.js';
import { compactionsOf, type MeasuredCompaction } from '../../conversations/compactions.js';
import {
  type Aside,
  type Billed,
  CAUSES,
  type Request,
  type Source,
  type Thread,
} from '../../conversations/conversation.js';
import { dayOf } from '../../conversations/days.js';
import { Context, isOutputUnrecorded, type Rates, REPLY, UNEXPLAINED } from './context.js';
import { type Amount, addTokens, type Count, emptyRow, noTokens, type PartGroup, type Row, tokensOf } from './tally.js';

/** The parts of a group that a row keeps by name. The rest still count in its cause. */
const MAX_PARTS = 12;
/** Providers cache in blocks, so a little of the last prompt is often paid for again. */
const MIN_REWRITE = { tokens: 2048, share: 0.2 };

const ASIDES: Record<Aside['purpose'], Source> = {
  summary: { cause: 'output', name: 'summaries' },
  advisor: { cause: 'tool-results', name: 'advisor' },
  client: { cause: 'system', name: "the client's own requests" },
  inline: UNEXPLAINED,
};

/** A token that is not read from the cache is priced at this request's mix of input and writes. */
function ratesOf(request: Billed): Rates {
  const price = priceFor(request) ?? noTokens();
  const { input, cacheWrite5m, cacheWrite1h } = request.billed;
  const fresh = input + cacheWrite5m + cacheWrite1h;
  return {
    freshUsd: fresh > 0 ? costUsd(price, { input, cacheWrite5m, cacheWrite1h }) / fresh : price.cacheWrite5m / MILLION,
    readUsd: price.cacheRead / MILLION,
  };
}

const usdAt = (request: Billed, tokens: Partial<Billed['billed']>): number =>
  costUsd(priceFor(request) ?? noTokens(), tokens);

/** A row that is still being added to. */
class OpenRow {
  readonly #amounts = new Map<Source, Amount>();

  constructor(readonly row: Row) {}

  charge(source: Source, tokens: number, usd: number): void {
    const amount = this.#amounts.get(source);
    if (amount) {
      amount[0] += tokens;
      amount[1] += usd;
    } else this.#amounts.set(source, [tokens, usd]);
  }

  count(name: Count, amount: number): void {
    if (amount !== 0) this.row.counts[name] = (this.row.counts[name] ?? 0) + amount;
  }

  bill(request: Billed): void {
    addTokens(this.row.billed, request.billed);
    this.count('requests', 1);
    this.count('usd', billedUsd(request) ?? 0);
  }

  close(): Row {
    const groups = new Map<PartGroup, Map<string, Amount>>();
    for (const [{ cause, name, file, command }, [tokens, usd]] of this.#amounts) {
      const plus = ([a, b]: Amount = [0, 0]): Amount => [a + tokens, b + usd];
      const at = CAUSES.indexOf(cause);
      this.row.causes[at] = plus(this.row.causes[at]);
      for (const [group, part] of [
        [cause, name],
        ['file', file],
        ['command', command],
      ] as const) {
        const parts = groups.get(group) ?? new Map<string, Amount>();
        if (part) groups.set(group, parts.set(part, plus(parts.get(part))));
      }
    }
    for (const [group, parts] of groups) {
      this.row.parts[group] = [...parts]
        .sort(([, a], [, b]) => b[1] - a[1] || b[0] - a[0])
        .slice(0, MAX_PARTS)
        .map(([name, [tokens, usd]]) => [name, Math.round(tokens), Number(usd.toPrecision(6))]);
    }
    return this.row;
  }
}

function countRewrite(row: OpenRow, request: Request, previous: Request, { freshUsd, readUsd }: Rates): void {
  const resent = Math.min(previous.contextTokens, request.contextTokens);
  const missed = resent - request.billed.cacheRead;
  if (missed < Math.max(MIN_REWRITE.tokens, resent * MIN_REWRITE.share)) return;
  const why = whyCacheWasLost(request, previous) ?? 'unexplained';
  row.count(why, 1);
  row.count(`${why}Usd`, missed * (freshUsd - readUsd));
}

function countCompaction(row: OpenRow, compaction: MeasuredCompaction, { uncachedSummaryRequests }: Contents): void {
  const { before, after, summaryRequest, summaryTokens } = compaction;
  if (!before || !after) return;
  row.count('compactions', 1);
  row.count('compactionsUsd', (after.contextTokens - after.billed.cacheRead) * ratesOf(after).freshUsd);
  if (summaryRequest) return;
  const output = summaryTokens * tokenFactor(before.model);
  const usd = usdAt(before, { [uncachedSummaryRequests ? 'input' : 'cacheRead']: before.contextTokens, output });
  row.count('unrecordedSummariesUsd', usd * (uncachedSummaryRequests ?? 1));
}

function countOutput(row: OpenRow, request: Request, factor: number): void {
  const { output } = request.billed;
  row.charge(REPLY, output, usdAt(request, { output }));
  if (!isOutputUnrecorded(request)) return;
  row.count('unrecordedOutputUsd', usdAt(request, { output: request.replyTokens * factor - output }));
}

const hasInstructions = ({ added }: Request): boolean =>
  added.some(({ source }) => source.cause === 'instructions' || source.is === 'system-prompt');

export function tallyThread(thread: Thread, contents: Contents, isSubAgent: boolean): Row[] {
  const rows = new Map<string, OpenRow>();
  /** A copy's charges go to a row that is thrown away. */
  const rowFor = (request: Billed, isInline = false): OpenRow => {
    const { at, model, isCopy } = request;
    const of = { day: dayOf(at), model, isPriced: priceFor(request) !== undefined, isSubAgent: isSubAgent || isInline };
    const key = isCopy ? '' : `${of.day} ${of.isPriced} ${of.isSubAgent} ${model}`;
    const open = rows.get(key) ?? new OpenRow(emptyRow(of));
    rows.set(key, open);
    return open;
  };

  const compactions = new Map(compactionsOf(thread).map((it) => [it.requestIndex, it]));
  const omitsInstructions = contents.mayOmitInstructions && !thread.requests.slice(0, 1).some(hasInstructions);
  let row: OpenRow | undefined;
  const context = new Context((source, tokens, usd) => row?.charge(source, tokens, usd));
  let usesCache = false;
  let factor = 1;
  for (const [index, request] of thread.requests.entries()) {
    const [compaction, previous, next] = [compactions.get(index), thread.requests[index - 1], rowFor(request)];
    if (next !== row) context.settle();
    row = next;
    if (compaction) {
      context.compact();
      countCompaction(row, compaction, contents);
    }
    if (request.model !== previous?.model) factor = tokenFactor(request.model);
    const rates = ratesOf(request);
    row.bill(request);
    countOutput(row, request, factor);
    if (omitsInstructions) row.count('withUnrecordedInstructions', 1);
    context.send(request, factor, rates);
    usesCache ||= request.billed.input < request.contextTokens;
    if (previous && !compaction && usesCache) countRewrite(row, request, previous, rates);
  }
  context.settle();

  for (const aside of thread.asides) {
    const own = rowFor(aside, aside.purpose === 'inline');
    own.bill(aside);
    own.charge(ASIDES[aside.purpose], tokensOf(aside.billed), billedUsd(aside) ?? 0);
    if (aside.purpose === 'summary') own.count('summariesUsd', billedUsd(aside) ?? 0);
  }
  rows.delete('');
  return [...rows.values()].map((open) => open.close());
}
