import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';
import { expect } from 'chai';
import { judgeFailure } from '../../src/lib/proxy/relay/retry.js';
import { closeAll, open, replyTo, startGateway, until } from './support/gateway.js';
import { fail } from './support/provider.js';

describe('the wait before a retry', () => {
  const now = Date.UTC(2026, 0, 1);
  const settings = { maxRetries: 50, backoffBaseMs: 1000, maxBackoffMs: 60_000, maxWaitMs: 120_000 };
  const judge = (headers, { retries = 0, waitedMs = 0, random = 0 } = {}) =>
    judgeFailure({ status: 429, headers, text: '' }, { retries, waitedMs }, settings, { now, random });

  it('is what the provider names, in milliseconds, in seconds or as a date', () => {
    expect(judge({ 'retry-after-ms': '250', 'retry-after': '9' })).to.deep.equal({ waitMs: 250 });
    expect(judge({ 'retry-after': '1.5' })).to.deep.equal({ waitMs: 1500 });
    expect(judge({ 'retry-after': new Date(now + 7000).toUTCString() })).to.deep.equal({ waitMs: 7000 });
    expect(judge({ 'retry-after': new Date(now - 7000).toUTCString() })).to.deep.equal({ waitMs: 0 });
  });

  it('otherwise doubles up to its cap, with jitter', () => {
    expect([0, 1, 2, 9].map((retries) => judge({}, { retries }).waitMs)).to.deep.equal([1000, 2000, 4000, 60_000]);
    expect(judge({}, { random: 1 })).to.deep.equal({ waitMs: 500 });
    for (const junk of ['soon', '-1', '']) expect(judge({ 'retry-after': junk })).to.deep.equal({ waitMs: 1000 });
  });

  it('is left to the client when it is too long, and bounded in total', () => {
    expect(judge({ 'retry-after': '61' })).to.equal('pass');
    expect(judge({ 'retry-after': '50' }, { retries: 2, waitedMs: 100_000 })).to.equal('stop');
  });
});

describe('rate limits', () => {
  afterEach(closeAll);

  it('are ridden out with the same body, and one receipt', async () => {
    const script = [
      fail(429, { 'retry-after-ms': '80' }),
      fail(529),
      fail(503, { 'retry-after': '0' }),
      fail(500, { 'x-should-retry': 'true' }),
    ];
    const { send, requests, rows } = await startGateway({ script });
    expect((await send()).status).to.equal(200);
    expect(requests.map(({ bytes }) => String(bytes))).to.deep.equal(Array(5).fill(String(requests[0].bytes)));
    expect(requests[1].at - requests[0].at).to.be.at.least(75);
    expect(rows().map(({ retries }) => retries)).to.deep.equal([4]);
  });

  it('are not confused with other failures, or with an exhausted quota', async () => {
    const spent = JSON.stringify({ error: { details: { error_code: 'enforced_spend_limit_reached' } } });
    const script = [
      fail(503),
      fail(500),
      fail(429, { 'x-should-retry': 'false' }),
      fail(429, { 'retry-after': '3600' }),
      fail(429, { 'retry-after': '0' }, { type: 'insufficient_quota' }),
      fail(429, {}, { type: 'usage_limit_reached' }),
      (response) => response.writeHead(429, { 'content-encoding': 'gzip' }).end(zlib.gzipSync(spent)),
    ];
    const { send, requests, rows } = await startGateway({ script });
    const replies = [];
    for (const _step of script) replies.push(await send());
    expect(replies.map(({ status }) => status)).to.deep.equal([503, 500, 429, 429, 429, 429, 429]);
    expect(zlib.gunzipSync(replies.at(-1).bytes).toString()).to.equal(spent);
    expect(requests).to.have.length(script.length);
    expect(rows()).to.deep.equal([]);
  });

  it('reach the client as they came once the retries are spent', async () => {
    const { send, requests } = await startGateway({
      flags: { 'max-retries': '2' },
      otherwise: fail(429, { 'request-id': 'r' }),
    });
    const reply = await send();
    expect(reply.json().error.message).to.equal('Slow down.');
    expect(reply.headers).to.include({ 'request-id': 'r', 'x-should-retry': 'false' });
    expect(requests).to.have.length(3);
    await send({ headers: { 'x-stainless-retry-count': '1' } });
    expect(requests).to.have.length(4);
  });

  it('are not waited out for a client that has left', async () => {
    const flags = { 'max-concurrency': '1' };
    const { url, send, requests } = await startGateway({ flags, script: [fail(429, { 'retry-after-ms': '300' })] });
    const request = open(url);
    await until(() => requests.length === 1);
    request.destroy();
    expect((await send()).status).to.equal(200);
    await sleep(400);
    expect(requests).to.have.length(2);
  });
});

describe('the concurrency cap', () => {
  afterEach(closeAll);

  it('holds until a stream ends, with a bounded queue that a client can leave', async () => {
    const streams = [];
    const otherwise = (response, { method }) =>
      method === 'GET' ? response.end() : streams.push(response) && response.write(':\n');
    const flags = { 'max-concurrency': '2', 'max-queue': '1' };
    const { url, send } = await startGateway({ flags, otherwise });
    await Promise.all([open(url), open(url)].map((request) => once(request, 'response')));

    // Of two more, one takes the only place in the queue.
    async function fillQueue() {
      const pair = [open(url), open(url)];
      const [refused, reply] = await Promise.race(pair.map(async (request) => [request, await replyTo(request)]));
      expect([reply.status, reply.headers['retry-after']]).to.deep.equal([429, '1']);
      return pair.find((request) => request !== refused);
    }
    (await fillQueue()).destroy();
    expect((await send({ method: 'GET', path: '/v1/models', body: '' })).status).to.equal(200);
    const queued = await fillQueue();
    expect(streams).to.have.length(2);
    streams[0].end();
    expect((await once(queued, 'response'))[0].statusCode).to.equal(200);
    expect(streams).to.have.length(3);
  });
});
