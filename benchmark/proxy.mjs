// `npm run build && node benchmark/proxy.mjs`
//
// Latency: an Anthropic conversation of 100,000 o200k_base tokens (this project's source, as tool results) grows by one
// turn a round. In each round it goes to a loopback mock directly and through each proxy, in rotating order, on
// kept-alive connections. The time runs from the start of the upload to the first byte of the reply's body; "added" is
// the median of each round's difference from the direct call. The mock answers at once, then in a second pass holds
// the end of its stream for 200 ms. thrift-memory 0.0.7 gets a budget that cuts nothing. The times need a quiet
// machine; the proxy's CPU time for a whole request, receipt included, holds up better on a busy one.
//
// Memory: 2,000 streamed requests, five at a time, of 100,000 tokens each, every one with a new last turn. Read in the
// proxy's process after a garbage collection.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { finished } from 'node:stream/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { median } from './support/measure.mjs';
import { installOldThrift } from './support/peers.mjs';
import { bareEnvironment, repositoryRoot, scratchFolder, thriftBin } from './support/scratch.mjs';

const CONVERSATION_TOKENS = 100_000;
const WARM_UP_ROUNDS = 20;
const MEMORY_REQUESTS = 2000;
const MEMORY_STEP = 500;
const PROBE = `process.on('message', (question) => {
  if (question === 'cpu') return process.send(process.cpuUsage());
  gc();
  gc();
  process.send(process.memoryUsage());
});
process.on('disconnect', () => process.exit());`;

function turn(id, output) {
  return [
    { role: 'user', content: `Look at part ${id}.` },
    { role: 'assistant', content: [{ type: 'tool_use', id: `call_${id}`, name: 'read', input: { id } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: `call_${id}`, content: output }] },
    { role: 'assistant', content: `Part ${id} is fine.` },
  ];
}

function conversation() {
  const folder = path.join(repositoryRoot, 'src');
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const files = names.sort().map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));
  const messages = [];
  for (let tokens = 0, at = 0; tokens < CONVERSATION_TOKENS; at++) {
    const output = files[at % files.length];
    messages.push(...turn(at, output));
    tokens += countTokens(output, { disallowedSpecial: new Set() });
  }
  return messages;
}

function bodyOf(messages) {
  const prompt = { role: 'user', content: 'Go on.' };
  const request = { model: 'claude-opus-5-5', max_tokens: 100, stream: true, messages: [...messages, prompt] };
  return Buffer.from(JSON.stringify(request));
}

async function startMock() {
  const frame = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
  const usage = { input_tokens: 10, cache_read_input_tokens: CONVERSATION_TOKENS, output_tokens: 1 };
  const deltas = frame({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'word ' } }).repeat(
    100,
  );
  const mock = { holdMs: 0 };
  const server = http.createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
    await finished(request.resume());
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .write(frame({ type: 'message_start', message: { usage } }));
    const end = () => response.end(deltas + frame({ type: 'message_delta', usage: { output_tokens: 100 } }));
    if (mock.holdMs > 0) setTimeout(end, mock.holdMs);
    else end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(mock, { url: `http://127.0.0.1:${server.address().port}` });
}

async function startProxy(name, [bin, ...args], upstream) {
  const execArgv = ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(PROBE)}`];
  const options = { env: bareEnvironment(scratchFolder()), execArgv, silent: true };
  const child = fork(bin, [...args, `--upstream=${upstream}`, '--port=0'], options);
  const url = await new Promise((resolve, reject) => {
    let output = '';
    const read = (text) => {
      output += text;
      const port = /listening on http:\/\/[\w.]+:(\d+)/.exec(output)?.[1];
      if (port) resolve(`http://127.0.0.1:${port}`);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.on('exit', () => reject(new Error(`${name} ended: ${output}`)));
  });
  const ask = async (question) => {
    child.send(question);
    return (await once(child, 'message'))[0];
  };
  return { name, url, ask, stop: () => child.kill() };
}

const agent = new http.Agent({ keepAlive: true });

async function firstByteMs(url, body) {
  const start = performance.now();
  const options = { method: 'POST', agent, headers: { 'content-type': 'application/json' } };
  const [response] = await once(http.request(`${url}/v1/messages`, options).end(body), 'response');
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}`);
  const ended = finished(response);
  await once(response, 'data');
  const elapsed = performance.now() - start;
  await ended;
  return elapsed;
}

async function cpuMs(target) {
  const { user = 0, system = 0 } = (await target.ask?.('cpu')) ?? {};
  return (user + system) / 1000;
}

async function measureLatency(targets, history, rounds) {
  const messages = [...history];
  const times = targets.map(() => []);
  const cpuBefore = await Promise.all(targets.map(cpuMs));
  for (let round = 0; round < rounds; round++) {
    messages.push(...turn(`r${round}`, `The check of round ${round} passed.`));
    const body = bodyOf(messages);
    for (const offset of targets.keys()) {
      const at = (round + offset) % targets.length;
      times[at].push(await firstByteMs(targets[at].url, body));
    }
  }
  const cpuAfter = await Promise.all(targets.map(cpuMs));
  return { times, cpu: cpuAfter.map((ms, at) => (ms - cpuBefore[at]) / rounds) };
}

function latencyTable(targets, { times, cpu }, cold) {
  const fixed = (ms) => Number(ms.toFixed(1));
  const rows = targets.map(({ name }, at) => {
    const added = times[at].map((ms, round) => ms - times[0][round]).sort((a, b) => a - b);
    const row = {
      'first byte ms': fixed(median(times[at])),
      'added ms': fixed(median(added)),
      'added p95 ms': fixed(added[Math.floor(added.length * 0.95)]),
      'proxy CPU ms': fixed(cpu[at]),
      ...(cold && { 'first request ms': fixed(cold.times[at][0]) }),
    };
    return [name, row];
  });
  return Object.fromEntries(rows);
}

async function measureMemory(proxy, history) {
  const row = {};
  let sent = 0;
  for (let goal = MEMORY_STEP; goal <= MEMORY_REQUESTS; goal += MEMORY_STEP) {
    const client = async () => {
      while (sent < goal) await firstByteMs(proxy.url, bodyOf([...history, ...turn(`m${sent++}`, `Result ${sent}.`)]));
    };
    await Promise.all(Array.from({ length: 5 }, client));
    const { heapUsed, external, rss } = await proxy.ask('memory');
    row[`after ${goal}`] = `${((heapUsed + external) / 2 ** 20).toFixed(1)} / ${Math.round(rss / 2 ** 20)}`;
  }
  return row;
}

const mock = await startMock();
const history = conversation();
const proxies = [
  await startProxy('bare relay', [path.join(repositoryRoot, 'benchmark', 'proxy-bare-relay.mjs')], mock.url),
  await startProxy('thrift safe', [thriftBin, 'proxy'], mock.url),
  await startProxy('thrift safe, shortening', [thriftBin, 'proxy', '--max-result-tokens=800'], mock.url),
  await startProxy('thrift hard, cutting', [thriftBin, 'proxy', '--budget=80000'], mock.url),
  await startProxy('thrift-memory 0.0.7', [installOldThrift().bins['thrift-proxy'], '--budget=10000000'], mock.url),
];
const targets = [{ name: 'direct', url: mock.url }, ...proxies];

console.log(`${history.length} messages, ${Math.round(bodyOf(history).length / 1024)} KiB; Node ${process.version}`);
const warmUp = await measureLatency(targets, history, WARM_UP_ROUNDS);
console.log('A reply that is complete at once:');
console.table(latencyTable(targets, await measureLatency(targets, history, 100), warmUp));
mock.holdMs = 200;
console.log(`A reply that streams for ${mock.holdMs} ms:`);
console.table(latencyTable(targets, await measureLatency(targets, history, 20)));

mock.holdMs = 1;
console.log('Live / resident MiB:');
const memory = {};
for (const proxy of [proxies[1], proxies.at(-1)]) memory[proxy.name] = await measureMemory(proxy, history);
console.table(memory);
for (const proxy of proxies) proxy.stop();
process.exit(0);
