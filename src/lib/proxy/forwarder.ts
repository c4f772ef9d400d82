import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { appendMeterRow } from '../accounting/meter/rows.js';
import { errorMessage } from '../base/errors.js';
import type { ThriftPaths } from '../disk/paths.js';
import { type Outcome, proxyRow } from './receipt/row.js';
import { UsageReader } from './receipt/usage.js';
import { decode } from './relay/encodings.js';
import { Gate } from './relay/gate.js';
import { requestHeaders } from './relay/headers.js';
import { type ReplyWatcher, relayReply } from './relay/reply.js';
import { MAX_BODY_BYTES, readBody } from './relay/request-body.js';
import { judgeFailure, mayBeRetried } from './relay/retry.js';
import { type Reply, Upstream } from './relay/upstream.js';
import type { ProxySettings } from './settings.js';
import type { Draft } from './trim/drafts.js';
import { routeOf } from './trim/formats.js';
import { type TrimmedRequest, Trimmer } from './trimmer.js';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** The request's target without its query. */
  path: string;
  /** Aborted when the client goes away. */
  signal: AbortSignal;
}

/** The reply that the client gets, and what led to it. */
interface Answer {
  reply: Reply;
  draft: Draft | undefined;
  retries: number;
  stopsRetries: boolean;
}

const SIGNATURE_REFUSED = /signature|different conversation|thinking\W+blocks?\b.{0,80}modified/i;

/** Probes and listings do not wait behind long streams. */
const UNGATED_METHODS = ['GET', 'HEAD', 'OPTIONS'];

function addedHeaders({ draft, stopsRetries }: Answer): Record<string, string> {
  return {
    ...(draft && { 'x-thrift-saved-tokens': String(draft.tokens.before - draft.tokens.after) }),
    ...(draft?.overBudget && { 'x-thrift-over-budget': draft.overBudget }),
    ...(stopsRetries && { 'x-should-retry': 'false' }),
  };
}

/** Takes a request to the upstream and its reply back: trims, waits for a place, retries, and writes the receipt. */
export class Forwarder {
  private readonly upstream: Upstream;
  private readonly gate: Gate;
  private readonly trimmer: Trimmer;

  constructor(
    private readonly settings: ProxySettings,
    private readonly paths: ThriftPaths,
    private readonly notify: (text: string) => void,
  ) {
    this.upstream = new Upstream(settings.upstream, settings.tunnel);
    this.gate = new Gate(settings.maxConcurrency, settings.maxQueue);
    this.trimmer = new Trimmer(settings, paths.controlPath, notify);
  }

  async forward(exchange: Exchange): Promise<void> {
    const body = await readBody(exchange.request);
    if (UNGATED_METHODS.includes(exchange.request.method ?? '')) await this.relay(exchange, body);
    else await this.gate.run(exchange.signal, () => this.relay(exchange, body));
  }

  close(): void {
    this.upstream.close();
  }

  private async relay(exchange: Exchange, body: Buffer): Promise<void> {
    const { request, response, path, signal } = exchange;
    const route = routeOf(request.method, path);
    const decoded = route && (await decode(body, request.headers['content-encoding'], MAX_BODY_BYTES));
    const trimmed = route && this.trimmer.trim(route.format, decoded);
    const answer = await this.send(exchange, body, trimmed);

    const { reply, draft, retries } = answer;
    // A refused request saved nothing, and its client will send it again.
    const isBilled = route && draft && !route.isCounting && reply.status < 300;
    const known = { requestHeaders: request.headers, model: trimmed?.model, status: reply.status, retries };
    const watcher = isBilled ? this.receiptWriter(reply, { ...known, format: route.format, draft }) : undefined;
    await relayReply(reply, response, { addedHeaders: addedHeaders(answer), signal, watcher });
  }

  /** Nothing reaches the client from here, so no retry can follow a byte that did. */
  private async send({ request, signal }: Exchange, original: Buffer, trimmed?: TrimmedRequest): Promise<Answer> {
    // The official SDKs number their attempts. Ours were spent on the first.
    const isClientRetry = Number(request.headers['x-stainless-retry-count']) > 0;
    const settings = isClientRetry ? { ...this.settings, maxRetries: 0 } : this.settings;
    const history = { retries: 0, waitedMs: 0 };
    let draft = trimmed?.draft;
    for (;;) {
      const body = draft?.body ?? original;
      const headers = requestHeaders(request, { body, isEdited: body !== original, isMetered: draft !== undefined });
      const reply = await this.upstream.send({
        method: request.method,
        target: request.url ?? '/',
        headers,
        body,
        signal,
      });
      const { status, message } = reply;
      const matters = status === 400 || mayBeRetried(status, message.headers);
      const text = matters ? await this.upstream.readError(reply) : '';

      const otherDraft = status === 400 && SIGNATURE_REFUSED.test(text) ? trimmed?.nextDraft() : undefined;
      if (otherDraft) {
        this.notify(
          'A conversation began under other trim settings, so it is resent in a form that the provider accepts.',
        );
        message.destroy();
        draft = otherDraft;
        continue;
      }
      const chance = { now: Date.now(), random: Math.random() };
      const verdict = judgeFailure({ status, headers: message.headers, text }, history, settings, chance);
      if (typeof verdict === 'string')
        return { reply, draft, retries: history.retries, stopsRetries: verdict === 'stop' };
      message.destroy();
      history.retries++;
      history.waitedMs += verdict.waitMs;
      await sleep(verdict.waitMs, undefined, { signal });
    }
  }

  private receiptWriter(reply: Reply, outcome: Outcome): ReplyWatcher {
    const reader = new UsageReader(outcome.format, reply.message.headers['content-encoding']);
    const onEnd = async (): Promise<void> => {
      try {
        const { model = outcome.model, usage } = await reader.finish();
        appendMeterRow(this.paths.meterPath, proxyRow({ ...outcome, model, usage }, this.settings, Date.now()));
      } catch (error) {
        this.notify(`Requests still go through, but their receipts are lost. ${errorMessage(error)}`);
      }
    };
    return { onChunk: (chunk) => reader.write(chunk), onEnd };
  }
}
