import { costUsd, type ModelPrice, priceOf } from '../../accounting/prices/prices.js';
import { MILLION } from '../../accounting/prices/pricing.js';
import { tokenFactor } from '../../accounting/prices/token-factor.js';
import type { TranscriptFile } from '../../clients/contents-format.js';
import type { Usage } from '../../clients/transcript-format.js';
import { dayOf } from '../../conversations/days.js';
import { type Recorder, readTranscript } from '../../conversations/sessions.js';
import { Context, type Share } from './context.js';
import { Habits, type Request } from './habits.js';
import { CAUSES } from './report.js';
import { type Source, Sources, type StandingTexts } from './sources.js';
import { type Amount, addTokens, emptyRow, noTokens, type PartGroup, type Row, type TranscriptTally } from './tally.js';

export interface Reading {
  standing: StandingTexts;
  /** Takes a request for this transcript. False if another has it already, as a fork's parent does. */
  claim(id: string): boolean;
  /** For requests that state no time. */
  writtenAt: number;
}

/** The parts of a group that a row keeps by name. The rest still count in its cause. */
const MAX_PARTS = 12;
const REPLY: Source = { cause: 'output' };
const UNFOLLOWED: Source = { cause: 'other' };

function requestOf(usage: Usage, price: ModelPrice, previous: Request | undefined, writtenAt: number): Request {
  const { billed, model = 'unknown', at = previous?.at ?? writtenAt } = usage;
  const { input, cacheWrite5m, cacheWrite1h } = billed;
  const fresh = input + cacheWrite5m + cacheWrite1h;
  return {
    at,
    model,
    tokenFactor: model === previous?.model ? previous.tokenFactor : tokenFactor(model),
    billed,
    promptTokens: fresh + billed.cacheRead,
    cacheLifetime: usage.cacheLifetime ?? previous?.cacheLifetime ?? '5m',
    price,
    freshUsd: fresh > 0 ? costUsd(price, { input, cacheWrite5m, cacheWrite1h }) / fresh : price.cacheWrite5m / MILLION,
    readUsd: price.cacheRead / MILLION,
  };
}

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

  /** The cache holds a prompt's beginning: the client's own text, then what was sent before, then what is new. */
  chargePrompt(shares: readonly Share[], { billed, freshUsd, readUsd }: Request, isOpening: boolean): void {
    const earlyOf = ({ source, tokens, newTokens }: Share): number =>
      isOpening && source.cause === 'system' ? tokens : tokens - newTokens;
    let [early, late] = [0, 0];
    for (const share of shares) {
      early += earlyOf(share);
      late += share.tokens - earlyOf(share);
    }
    const rateOf = (read: number, tokens: number): number =>
      tokens > 0 ? freshUsd + (readUsd - freshUsd) * Math.min(1, Math.max(0, read) / tokens) : 0;
    const [earlyUsd, lateUsd] = [rateOf(billed.cacheRead, early), rateOf(billed.cacheRead - early, late)];
    for (const share of shares)
      this.charge(share.source, share.tokens, share.tokens * lateUsd + earlyOf(share) * (earlyUsd - lateUsd));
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

/** Gives each billed token of one transcript to its cause. Throws if the file cannot be read. */
export function tallyTranscript(client: Recorder, file: TranscriptFile, reading: Reading): TranscriptTally {
  const { sessionId, startFolder, agentType } = file;
  const skipped = { torn: 0, repeated: 0, unknown: 0 };
  const rows = new Map<string, OpenRow>();
  const sources = new Sources(reading.standing, startFolder);
  const context = new Context();
  const habits = new Habits(!client.agents?.bare.includes(agentType ?? ''));
  let previous: Request | undefined;

  const rowFor = ({ at, model }: Request, isPriced: boolean, isSubAgent: boolean): OpenRow => {
    const day = dayOf(at);
    const key = `${day} ${isPriced} ${isSubAgent} ${model}`;
    const open = rows.get(key) ?? new OpenRow(emptyRow({ day, model, isPriced, isSubAgent }));
    rows.set(key, open);
    return open;
  };

  const send = (usage: Usage): void => {
    const price = priceOf(usage.model ?? '', usage.promptTokens, usage.speed);
    const request = requestOf(usage, price ?? noTokens(), previous, reading.writtenAt);
    const { billed, promptTokens } = request;
    if (promptTokens + billed.output === 0) return;
    const isOwn = usage.id === undefined || reading.claim(usage.id);
    if (!isOwn) skipped.repeated++;
    const open = isOwn ? rowFor(request, !!price, !!agentType || !!usage.isSubAgent) : undefined;
    const add: Parameters<Habits['send']>[2] = (count, amount) => {
      if (open && amount !== 0) open.row.counts[count] = (open.row.counts[count] ?? 0) + amount;
    };
    if (open) addTokens(open.row.billed, billed);
    add('requests', 1);
    add('usd', costUsd(request.price, billed));
    open?.charge(REPLY, billed.output, costUsd(request.price, { output: billed.output }));
    // Old versions write a sub-agent's requests among its parent's, where its context cannot be followed.
    if (usage.isSubAgent && !agentType) {
      open?.chargePrompt([{ source: UNFOLLOWED, tokens: promptTokens, newTokens: 0 }], request, false);
      return;
    }
    const isOpening = context.promptTokens === 0;
    context.send(promptTokens, billed.output, request.tokenFactor);
    open?.chargePrompt([...context.shares.values()], request, isOpening);
    habits.send(request, context.openingTokens, add);
    previous = request;
  };

  for (const event of readTranscript(client, file)) {
    if (event.kind === 'usage') send(event);
    else if (event.kind === 'skipped') skipped[event.why]++;
    else if (event.kind === 'compaction') for (const part of [context, habits]) part.compact();
    else {
      const addition = sources.additionOf(event);
      const loaded = event.kind === 'loaded' && event.of;
      if (addition) context.add(addition, loaded === 'system');
      if (addition && loaded === 'summary') habits.addSummary(addition.estimate);
    }
  }
  return { client: client.id, sessionId, startFolder, skipped, rows: [...rows.values()].map((open) => open.close()) };
}
