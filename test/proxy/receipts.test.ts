import { once } from 'node:events';
import fs from 'node:fs';
import zlib from 'node:zlib';
import { expect } from 'chai';
import { moneyOf } from '../../src/lib/proxy/receipt/money.js';
import { UsageReader } from '../../src/lib/proxy/receipt/usage.js';
import { referenceTokens } from '../support/tokens.js';
import { FORMATS, log, longChat, PATHS, SPEAKERS, toolRound } from './support/conversations.js';
import { closeAll, HELLO, open, startGateway, until } from './support/gateway.js';
import { answer, frame } from './support/provider.js';
import { trim } from './support/trimming.js';

const USAGE = { inputTokens: 10, cacheReadTokens: 900, cacheWriteTokens: 90, outputTokens: 7 };
const claude = SPEAKERS.messages;

describe('a receipt', () => {
  afterEach(closeAll);

  for (const format of FORMATS) {
    it(`holds the usage of a ${format} reply, streamed or not, compressed or not`, async () => {
      const cases = [undefined, 'gzip', 'br', 'deflate'].flatMap((encoding) =>
        [true, false].map((stream) => ({ encoding, stream })),
      );
      const { send, rows } = await startGateway({ script: cases.map(({ encoding }) => answer(encoding)) });
      for (const { encoding, stream } of cases) {
        const body = { ...SPEAKERS[format].body(longChat(format, 1)), stream, stream_options: { include_usage: true } };
        expect((await send({ path: PATHS[format], body })).headers['content-encoding']).to.equal(encoding);
      }
      expect(rows().map(({ usage }) => usage)).to.deep.equal(cases.map(() => USAGE));
    });
  }

  it('counts what really left the request, for the agent that sent it, and holds no text or key', async () => {
    const { send, requests, rows, paths } = await startGateway();
    const headers = { 'x-thrift-agent-id': Buffer.from('revisão').toString('latin1'), 'x-api-key': 'secret-key' };
    const reply = await send({
      body: Buffer.from(JSON.stringify(claude.body(toolRound('messages', log(4000))))),
      headers,
    });
    const savedTokens = referenceTokens(log(4000)) - referenceTokens(requests[0].json().messages[2].content[0].content);
    const [row] = rows();
    expect(reply.headers['x-thrift-saved-tokens']).to.equal(String(savedTokens));
    expect(row).to.include({ via: 'proxy', agentId: 'revisão', model: 'claude-opus-5-5', trim: 'safe', savedTokens });
    expect(row.baselineTokens - row.injectedTokens).to.equal(savedTokens);
    expect(row.costUsd).to.be.closeTo((10 * 4 + 900 * 0.2 + 90 * 5 + 7 * 20) / 1e6, 1e-9);
    expect(row.savedUsd).to.be.closeTo((savedTokens * 1.53 * 5) / 1e6, 1e-9);
    expect(fs.readFileSync(paths.meterPath, 'utf8')).to.not.match(/secret-key|finished|careful|netTokens/);
  });

  it('prices a reply in fast mode at twice the rates', async () => {
    const reader = new UsageReader('messages', undefined);
    reader.write(Buffer.from(JSON.stringify({ usage: { input_tokens: 1000, output_tokens: 100, speed: 'fast' } })));
    const trimming = { tokens: { before: 9, after: 9 }, newTokens: { before: 9, after: 9 }, isFreshCut: false };
    const money = moneyOf('claude-opus-5-6', 'messages', (await reader.finish()).usage, trimming);
    expect(money).to.deep.equal({ costUsd: 0.012, savedUsd: 0 });
  });

  it('says why a budget was not met, as the header does', async () => {
    const { send, rows } = await startGateway({ flags: { budget: '5' } });
    expect((await send()).headers['x-thrift-over-budget']).to.equal('required-content');
    expect(rows()[0]).to.include({ agentId: 'proxy', budgetTokens: 5, overBudget: 'required-content' });
  });

  it('is all that --trim off does', async () => {
    const { send, requests, rows } = await startGateway({ flags: { trim: 'off' } });
    const body = JSON.stringify(claude.body(toolRound('messages', log(4000))));
    await send({ body });
    expect(String(requests[0].bytes)).to.equal(body);
    expect(rows()[0]).to.deep.include({ savedTokens: 0, savedUsd: 0, usage: USAGE });
  });

  it('shows no money when the price or the usage is unknown', async () => {
    const { send, rows } = await startGateway();
    await send({ body: { ...HELLO, model: 'claude-opus-9' } });
    await send({ path: PATHS.chat, body: { ...SPEAKERS.chat.body(longChat('chat', 1)), stream: true } });
    expect(rows().map((row) => ['usage', 'costUsd', 'savedUsd'].filter((key) => key in row))).to.deep.equal([
      ['usage'],
      [],
    ]);
  });

  it('is written for a compressed stream that the client abandons', async () => {
    const start = frame({ type: 'message_start', message: { usage: { input_tokens: 33 } } });
    const partial = zlib.gzipSync(start, { finishFlush: zlib.constants.Z_SYNC_FLUSH });
    const { url, rows } = await startGateway({
      script: [(response) => response.writeHead(200, { 'content-encoding': 'gzip' }).write(partial)],
    });
    const [response] = await once(open(url), 'response');
    await once(response, 'data');
    response.destroy();
    await until(() => rows().length === 1);
    expect(rows()[0].usage.inputTokens).to.equal(33);
  });

  it('is not written for a counting request, which is trimmed alike', async () => {
    const { send, requests, rows } = await startGateway({ flags: { budget: '600' } });
    for (const [format, counting] of [
      ['messages', 'count_tokens'],
      ['responses', 'input_tokens'],
    ]) {
      const body = SPEAKERS[format].body(longChat(format, 20));
      for (const path of [PATHS[format], `${PATHS[format]}/${counting}`]) await send({ path, body });
      expect(String(requests.at(-1).bytes))
        .to.equal(String(requests.at(-2).bytes))
        .and.not.contain('call_0');
    }
    expect(rows()).to.have.length(2);
  });

  it('that cannot be written costs one warning and no request', async () => {
    const { send, paths, notices } = await startGateway();
    fs.mkdirSync(paths.meterPath);
    expect([(await send()).status, (await send()).status]).to.deep.equal([200, 200]);
    expect(notices).to.have.length(1);
    expect(notices[0]).to.contain(paths.meterPath);
  });

  it('finds usage split anywhere, with hour-long writes and compaction', async () => {
    const usage = { input_tokens: 1, cache_creation_input_tokens: 9, cache_creation: { ephemeral_1h_input_tokens: 6 } };
    const iterations = [
      { type: 'compaction', input_tokens: 500, output_tokens: 40 },
      { type: 'message', input_tokens: 1 },
    ];
    const events = [
      { type: 'message_start', message: { model: 'é', usage } },
      { usage: { output_tokens: 2, iterations } },
    ];
    const reader = new UsageReader('messages', undefined);
    for (const byte of Buffer.from(events.map(frame).join('').replaceAll('\n', '\r\n'))) reader.write(Buffer.of(byte));
    expect(await reader.finish()).to.deep.equal({
      model: 'é',
      usage: { inputTokens: 501, cacheReadTokens: 0, cacheWriteTokens: 9, cacheWrite1hTokens: 6, outputTokens: 42 },
    });
  });

  it("adds an advisor's cost, at its own model's price", async () => {
    const advice = { type: 'advisor_message', model: 'claude-opus-5-6', input_tokens: 100_000, output_tokens: 4000 };
    const reader = new UsageReader('messages', undefined);
    reader.write(
      Buffer.from(JSON.stringify({ model: 'claude-sonnet-5-6', usage: { input_tokens: 1000, iterations: [advice] } })),
    );
    const { model, usage, advisors } = await reader.finish();
    const untrimmed = { tokens: { before: 9, after: 9 }, newTokens: { before: 9, after: 9 }, isFreshCut: false };
    expect(moneyOf(model, 'messages', usage, untrimmed, advisors)).to.deep.equal({ costUsd: 0.482, savedUsd: 0 });
  });
});

describe('the money saved', () => {
  /** Bills a run of requests as a provider would whose cache holds the request before. */
  function bill(drafts) {
    return drafts.map((draft, at) => {
      const cacheReadTokens = at === 0 || draft.isFreshCut ? 0 : drafts[at - 1].tokens.after;
      const usage = {
        inputTokens: 0,
        cacheReadTokens,
        cacheWriteTokens: draft.tokens.after - cacheReadTokens,
        outputTokens: 9,
      };
      return moneyOf('gpt-6-sol', 'chat', usage, draft);
    });
  }
  const total = (bills, field) => bills.reduce((usd, one) => usd + one[field], 0);
  const session = (turns, options) =>
    bill(Array.from({ length: turns }, (_, at) => trim('chat', SPEAKERS.chat.body(longChat('chat', at)), options)));

  it('is a loss on the request that cuts cached history, and a gain after it', () => {
    const saved = session(20, { budgetTokens: 2000 }).map(({ savedUsd }) => Math.sign(savedUsd));
    expect(saved.join(' ')).to.match(/^(0 )+-1( 1)+$/);
  });

  it('is no more than the largest prompt could have cost', () => {
    const tokens = { before: 40_000_000, after: 1000 };
    const usage = { inputTokens: 1000, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };
    const money = moneyOf('claude-opus-5-5', 'messages', usage, { tokens, newTokens: tokens, isFreshCut: false });
    expect(money).to.deep.equal({ costUsd: 0.004, savedUsd: 3.996 });
  });

  it('adds up to the difference between the bills of a trimmed and an untrimmed session', () => {
    const speak = SPEAKERS.chat;
    const history = [];
    const bodies = [];
    for (let at = 0; at < 30; at++) {
      const round = toolRound('chat', log(at % 4 === 0 ? 90 : 10), `call_${at}`);
      bodies.push(speak.body([...history, round[0]]), speak.body([...history, ...round]));
      history.push(...round, ...speak.reply({ said: 'Done.' }));
    }
    const run = (options) => bill(bodies.map((body) => trim('chat', body, options)));
    const untrimmedUsd = total(run({ maxResultTokens: Infinity }), 'costUsd');
    for (const bills of [run({}), run({ budgetTokens: 1500 })]) {
      expect(total(bills, 'savedUsd')).to.be.closeTo(untrimmedUsd - total(bills, 'costUsd'), 1e-7);
    }
  });
});
