import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';
import { expect } from 'chai';
import { log, SPEAKERS, toolRound } from './support/conversations.js';
import { closeAll, HELLO, open, replyTo, startGateway, until } from './support/gateway.js';
import { fail, frame, startProvider } from './support/provider.js';

const OVERSIZE = JSON.stringify(SPEAKERS.messages.body(toolRound('messages', log(4000))));
const SSE = { 'content-type': 'text/event-stream' };
const echo = (response, { bytes }) => response.end(bytes);
const ok = (response) => response.end('{}');

describe('the relay', () => {
  afterEach(closeAll);

  it('passes each event on while the upstream stalls', async () => {
    const stalled = [];
    const stall = (response) => {
      response.writeHead(200, SSE).flushHeaders();
      stalled.push(response);
    };
    const { url } = await startGateway({ script: [stall] });
    const [response] = await once(open(url), 'response');
    for (const event of [frame({ type: 'ping' }), ': comment\n\n']) {
      stalled[0].write(event);
      expect(String(await once(response, 'data'))).to.equal(event);
    }
  });

  it('reads from the upstream no faster than the client does', async () => {
    const [chunk, total] = [Buffer.alloc(1 << 20), 200];
    let written = 0;
    const flood = async (response) => {
      for (; written < total; written++) if (!response.write(chunk)) await once(response, 'drain');
      response.end();
    };
    const { url } = await startGateway({ script: [flood] });
    const [response] = await once(open(url, { path: '/v1/files/1/content' }), 'response');
    for (let before = -1; written > before; await sleep(150)) before = written;
    expect(written).to.be.below(total / 2);
    let received = 0;
    for await (const bytes of response) received += bytes.length;
    expect(received).to.equal(total * chunk.length);
  });

  it('cancels the upstream call when the client leaves, before or during the reply', async () => {
    let cancelled = 0;
    const stall = (response) => response.on('close', () => cancelled++);
    const { url, requests } = await startGateway({
      script: [stall, (response) => stall(response).write('data: 1\n\n')],
    });
    const waiting = open(url);
    await until(() => requests.length === 1);
    waiting.destroy();
    const streaming = open(url);
    await once(streaming, 'response');
    streaming.destroy();
    await until(() => cancelled === 2);
    expect(requests).to.have.length(2);
  });

  it('breaks the reply off, and does not retry, when the upstream dies in the middle', async () => {
    const die = (response) => response.writeHead(200, SSE).write('data: 1\n\n', () => response.destroy());
    const { url, requests } = await startGateway({ script: [die] });
    const [response] = await once(open(url), 'response');
    expect(await buffer(response).catch((error) => error.code)).to.equal('ECONNRESET');
    expect(requests).to.have.length(1);
  });

  it('passes methods, paths, headers, statuses and binary bodies unchanged', async () => {
    const reply = (response, { bytes }) =>
      response
        .writeHead(418, { 'set-cookie': ['a=1', 'b=2'], 'request-id': 'r', connection: 'x-hop', 'x-hop': '1' })
        .end(bytes);
    const { send, requests, provider, rows } = await startGateway({ otherwise: reply });
    const body = Buffer.from([0, 255, 254, 128]);
    const headers = { 'x-api-key': 'key', 'anthropic-beta': 'a,b', 'content-length': '4' };
    for (const method of ['PUT', 'DELETE', 'PATCH', 'POST', 'GET']) {
      const answer = await send({
        method,
        path: '/v2/a%20b/../c?x=1&x=2',
        headers: { ...headers, te: 'trailers' },
        body,
      });
      expect(answer).to.deep.include({ status: 418, bytes: body });
      expect(answer.headers).to.deep.include({ 'set-cookie': ['a=1', 'b=2'], 'request-id': 'r' });
      expect(answer.headers).to.not.have.any.keys('x-hop', 'x-thrift-saved-tokens');
      expect(requests.at(-1)).to.include({ method, url: '/v2/a%20b/../c?x=1&x=2' });
      expect(requests.at(-1).headers).to.deep.equal({
        ...headers,
        host: new URL(provider.url).host,
        connection: 'keep-alive',
      });
    }
    expect((await send({ method: 'HEAD', path: '/api/hello', body: '' })).status).to.equal(418);
    expect(rows()).to.deep.equal([]);
  });

  it('passes on byte for byte an error body of any size', async () => {
    const error = { type: 'invalid_request_error', message: 'prompt is too long. '.repeat(20_000) };
    const { send } = await startGateway({ script: [fail(400, {}, error)] });
    expect((await send()).bytes.toString()).to.equal(JSON.stringify({ error }));
  });

  it('sends on byte for byte a body that it does not change, cannot parse or cannot decode', async () => {
    const { send } = await startGateway({ otherwise: echo });
    const cases = [
      { body: JSON.stringify(HELLO, null, 3) },
      { body: OVERSIZE.slice(0, -1) },
      { body: OVERSIZE.replace('"max_tokens":100', '"max_tokens":0100') },
      { body: Buffer.from(OVERSIZE, 'utf16le') },
      { body: '' },
      { body: zlib.gzipSync(JSON.stringify(HELLO)), headers: { 'content-encoding': 'gzip' } },
      { body: OVERSIZE, headers: { 'content-encoding': 'gzip' } },
      { body: OVERSIZE, headers: { 'content-encoding': 'zstd' } },
    ];
    for (const request of cases) expect((await send(request)).bytes.equals(Buffer.from(request.body))).to.equal(true);
  });

  it('trims a body that is compressed, chunked or starts with a byte order mark', async () => {
    const { send, requests } = await startGateway({ otherwise: ok });
    await send({ body: zlib.gzipSync(OVERSIZE), headers: { 'content-encoding': 'gzip' } });
    await send({ body: OVERSIZE, headers: { 'transfer-encoding': 'chunked', expect: '100-continue' } });
    await send({ body: `\ufeff${OVERSIZE}`, path: '/v1/messages?beta=true' });
    expect(requests).to.have.length(3);
    for (const { headers, bytes } of requests) {
      expect(bytes.toString()).to.contain('[thrift cut');
      expect(headers)
        .to.include({ 'content-length': String(bytes.length) })
        .and.not.have.property('content-encoding');
    }
  });

  it("puts the upstream's own path first, without doubling /v1", async () => {
    const { send, requests } = await startGateway({ basePath: '/openai/v1/', otherwise: ok });
    for (const path of ['/v1/responses', '/responses']) await send({ path });
    expect(requests.map(({ url }) => url)).to.deep.equal(['/openai/v1/responses', '/openai/v1/responses']);
  });

  it('answers a WebSocket upgrade with 426, and serves a request that only offers HTTP/2', async () => {
    const { send, requests } = await startGateway();
    const upgrade = (to) => ({ connection: 'Upgrade', upgrade: to });
    expect(
      (await send({ method: 'GET', path: '/v1/responses', headers: upgrade('websocket'), body: '' })).status,
    ).to.equal(426);
    expect((await send({ headers: upgrade('h2c') })).status).to.equal(200);
    expect(requests).to.have.length(1);
  });

  it('refuses a foreign Host or Origin', async () => {
    const { send, requests } = await startGateway();
    for (const headers of [{ host: 'example.invalid' }, { origin: 'https://example.invalid' }]) {
      expect((await send({ headers })).status).to.equal(403);
    }
    expect(requests).to.deep.equal([]);
  });

  it('contacts no server but its upstream', async () => {
    const other = await startProvider([], ok);
    const { send, requests } = await startGateway({ otherwise: fail(307, { location: other.url }) });
    expect((await send({ path: `${other.url}/v1/messages` })).status).to.equal(400);
    const redirect = await send({ path: `//${new URL(other.url).host}/v1/messages` });
    other.close();
    expect([redirect.status, redirect.headers.location]).to.deep.equal([307, other.url]);
    expect([requests.length, other.requests.length]).to.deep.equal([1, 0]);
  });

  it('says that it opens no tunnel', async () => {
    const { url, provider, requests } = await startGateway();
    const [reply, socket] = await once(
      open(url, { method: 'CONNECT', path: new URL(provider.url).host, body: '' }),
      'connect',
    );
    socket.destroy();
    expect([reply.statusCode, requests.length]).to.deep.equal([400, 0]);
    expect(reply.statusMessage).to.contain('base URL');
  });

  it('outlasts an upstream whose status line is damaged, or that leaves HTTP', async () => {
    const raw = (text) => (response) => response.socket.end(`HTTP/1.1 ${text}`);
    const script = [
      raw('200 O\x01K\r\nconnection: close\r\ncontent-length: 2\r\n\r\n{}'),
      raw('101 Switching\r\nconnection: upgrade\r\nupgrade: other\r\n\r\n'),
    ];
    const { send } = await startGateway({ script, flags: { 'max-concurrency': '1' } });
    expect([(await send()).status, (await send()).status, (await send()).status]).to.deep.equal([200, 502, 200]);
  });

  it('names an upstream that it cannot reach', async () => {
    const { send, provider } = await startGateway();
    provider.close();
    const reply = await send();
    expect(reply.status).to.equal(502);
    expect(reply.json().error.message).to.contain(provider.url).and.contain('ECONNREFUSED');
  });

  it('reconnects when the upstream had closed an idle connection', async () => {
    const { send } = await startGateway({ script: [ok, (response) => response.destroy()] });
    expect([(await send()).status, (await send()).status]).to.deep.equal([200, 200]);
  });

  it('answers health checks itself', async () => {
    const { send } = await startGateway({ flags: { budget: '900' } });
    for (const path of ['/', '/healthz']) {
      const reply = await send({ method: 'GET', path, body: '' });
      expect(reply.json()).to.deep.equal({ status: 'ok', service: 'thrift-proxy', budget: 900, trim: 'hard' });
    }
  });

  it('takes a body of 64 MiB and refuses one byte more, declared or not', async () => {
    const limit = 64 * 1024 * 1024;
    const { url, send, requests } = await startGateway({ otherwise: ok });
    const [before, after] = JSON.stringify(SPEAKERS.messages.body(toolRound('messages', '@'))).split('@');
    const filling = Buffer.alloc(limit - before.length - after.length, 'a log line ');
    const body = Buffer.concat([Buffer.from(before), filling, Buffer.from(after)]);
    expect((await send({ body })).status).to.equal(200);
    expect(requests[0].bytes.length).to.be.below(200_000);

    const declared = http.request(`${url}/v1/messages`, { method: 'POST', headers: { 'content-length': limit + 1 } });
    declared.on('error', () => {}).flushHeaders();
    const chunked = open(url, {
      body: Buffer.concat([body, Buffer.from(' ')]),
      headers: { 'transfer-encoding': 'chunked' },
    });
    for (const reply of await Promise.all([declared, chunked].map(replyTo))) {
      expect(reply.status).to.equal(413);
      expect(reply.json().error.message).to.contain('64 MiB').and.contain('67,108,865');
    }
    expect(requests).to.have.length(1);
  });

  it('does not unpack a body beyond the limit', async () => {
    const { send } = await startGateway({ flags: { budget: '100' }, otherwise: echo });
    const body = zlib.gzipSync(Buffer.concat([Buffer.from(OVERSIZE), Buffer.alloc(64 * 1024 * 1024, ' ')]), {
      level: 1,
    });
    const reply = await send({ body, headers: { 'content-encoding': 'gzip' } });
    expect([reply.bytes.equals(body), reply.headers['x-thrift-over-budget']]).to.deep.equal([true, 'unreadable']);
  });
});
