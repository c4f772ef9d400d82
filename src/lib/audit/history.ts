import { costUsd, type ModelPrice, priceOf } from '../accounting/prices/prices.js';
import { tokenFactor } from '../accounting/prices/token-factor.js';
import { fileError, ThriftError } from '../base/errors.js';
import { sum } from '../base/values.js';
import type { ClientId, ClientWith, Site } from '../clients/client.js';
import type { TranscriptFile } from '../clients/contents-format.js';
import { clientsWith } from '../clients/registry.js';
import { projectTranscripts, readTranscript } from '../clients/sessions.js';
import type { Usage } from '../clients/transcript-format.js';
import { listed } from './names.js';
import { DAYS_PER_MONTH } from './projection.js';
import type { History, ModelUse } from './report.js';

type Recorder = ClientWith<'history'>;

interface ModelRequest extends Required<Pick<Usage, 'id' | 'at' | 'model' | 'promptTokens' | 'cacheLifetime'>> {
  speed: Usage['speed'];
  /** The first of its conversation, or the first after a compaction. */
  opensContext: boolean;
}

type Charge = 'cacheRead' | 'cacheWrite5m' | 'cacheWrite1h';

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const CACHE_LIFETIME_MS = { '5m': 5 * MINUTE_MS, '1h': 60 * MINUTE_MS };
/** Prices change only at round prompt sizes, so they are looked up once for each step. */
const PRICE_STEP_TOKENS = 1000;

export function clientWithHistory(wanted: ClientId | undefined): Recorder {
  const recorders = clientsWith('history');
  const client = recorders.find(({ id }) => id === (wanted ?? id));
  if (client) return client;
  const owners = listed(recorders.map(({ name }) => `${name}'s`));
  throw new ThriftError('no_history', `--history reads only ${owners} transcripts. Drop it, or drop --client.`);
}

/** In order, each once. No text of a conversation is kept. */
function* readRequests(client: Recorder, site: Site, file: TranscriptFile): Generator<ModelRequest> {
  let previous: ModelRequest | undefined;
  try {
    for (const event of readTranscript(client, file)) {
      if (event.kind === 'compaction') previous = undefined;
      if (event.kind !== 'usage') continue;
      const { id, at, model, promptTokens, speed, cacheLifetime = previous?.cacheLifetime ?? '5m' } = event;
      if (!id || !at || !model || id === previous?.id) continue;
      previous = { id, at, model, promptTokens, speed, cacheLifetime, opensContext: previous === undefined };
      yield previous;
    }
  } catch (error) {
    site.disk.warnings.add(fileError('read', file.path, error).message);
  }
}

/** The files are written to the cache in a new context, for another model, and after a pause that let it expire. */
function chargeFor(request: ModelRequest, previous: ModelRequest | undefined): Charge {
  const isCached =
    !request.opensContext &&
    previous?.model === request.model &&
    request.at - previous.at <= CACHE_LIFETIME_MS[previous.cacheLifetime];
  return isCached ? 'cacheRead' : `cacheWrite${request.cacheLifetime}`;
}

class Bill {
  readonly models = new Map<string, ModelUse>();
  readonly #prices = new Map<string, ModelPrice | undefined>();

  constructor(private readonly startTokens: number) {}

  add({ model, promptTokens, speed }: ModelRequest, charge: Charge): void {
    const unused = {
      model,
      requests: 0,
      cacheWrites: 0,
      cacheReads: 0,
      tokenFactor: tokenFactor(model),
      costUsd: null,
    };
    const use: ModelUse = this.models.get(model) ?? unused;
    this.models.set(model, use);
    use.requests++;
    use[charge === 'cacheRead' ? 'cacheReads' : 'cacheWrites']++;

    const key = `${Math.ceil(promptTokens / PRICE_STEP_TOKENS)} ${speed} ${model}`;
    if (!this.#prices.has(key)) this.#prices.set(key, priceOf(model, promptTokens, speed));
    const price = this.#prices.get(key);
    if (price) use.costUsd = (use.costUsd ?? 0) + costUsd(price, { [charge]: this.startTokens * use.tokenFactor });
  }
}

/** What `startTokens` of instruction files would have cost over this project's recorded sessions. */
export function readHistory(client: Recorder, site: Site, startTokens: number): History {
  const bill = new Bill(startTokens);
  const seen = new Set<string>();
  const counts = { sessions: 0, subagents: 0 };
  let [firstAt, lastAt] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];

  for (const file of projectTranscripts(client, site)) {
    const isBare = client.agents?.bare.includes(file.agentType ?? '');
    const seenBefore = seen.size;
    let previous: ModelRequest | undefined;
    for (const request of readRequests(client, site, file)) {
      if (!seen.has(request.id) && !isBare) bill.add(request, chargeFor(request, previous));
      seen.add(request.id);
      [firstAt, lastAt, previous] = [Math.min(firstAt, request.at), Math.max(lastAt, request.at), request];
    }
    if (seen.size > seenBefore) counts[file.agentType ? 'subagents' : 'sessions']++;
  }

  const days = seen.size > 0 ? Math.floor(lastAt / DAY_MS) - Math.floor(firstAt / DAY_MS) + 1 : 0;
  const models = [...bill.models.values()].sort((a, b) => b.requests - a.requests);
  const total = models.some((use) => use.costUsd !== null) ? sum(models, (use) => use.costUsd ?? 0) : null;
  return {
    days,
    sessions: counts.sessions,
    sessionsPerDay: counts.sessions / Math.max(1, days),
    requests: seen.size,
    requestsPerSession: seen.size / Math.max(1, counts.sessions),
    subagents: counts.subagents,
    startTokens,
    models,
    costUsd: total,
    monthlyCostUsd: total === null ? null : (total / days) * DAYS_PER_MONTH,
  };
}
