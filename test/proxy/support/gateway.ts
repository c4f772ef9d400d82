import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { resolvePaths } from '../../../src/lib/disk/paths.js';
import { startProxy } from '../../../src/lib/proxy/server.js';
import { resolveSettings } from '../../../src/lib/proxy/settings.js';
import { readJsonLines, scratchFolder } from '../../support/sandbox.js';
import { PATHS, SPEAKERS } from './conversations.js';
import { startProvider } from './provider.js';

const running = [];

/** For `afterEach`. */
export function closeAll() {
  for (const close of running.splice(0)) close();
}

export const HELLO = SPEAKERS.messages.body([SPEAKERS.messages.prompt('Hello.')]);

export async function until(condition) {
  for (const deadline = Date.now() + 20_000; !condition(); await sleep(5)) {
    if (Date.now() > deadline) throw new Error(`Never came true: ${condition}`);
  }
}

/** Sends exactly these bytes and headers, and returns the request, still open. */
export function open(url, { path = PATHS.messages, method = 'POST', headers = {}, body = HELLO } = {}) {
  const bytes = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  return http
    .request(url, { path, method, headers, agent: false })
    .on('error', () => {})
    .end(bytes);
}

export async function replyTo(request) {
  const [response] = await once(request, 'response');
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, bytes, json: () => JSON.parse(bytes.toString()) };
}

/** The proxy, in this process, in front of a loopback provider. */
export async function startGateway({ flags = {}, script = [], otherwise = undefined, basePath = '' } = {}) {
  const provider = await startProvider(script, otherwise);
  const paths = resolvePaths({}, { THRIFT_HOME: scratchFolder() });
  const notices = [];
  const notify = (text) => notices.push(text);
  const given = { 'backoff-base-ms': '2', ...flags, upstream: provider.url + basePath, port: '0' };
  const { url, close } = await startProxy(resolveSettings(given, {}, notify), paths, notify);
  running.push(close, provider.close);
  return {
    url,
    provider,
    requests: provider.requests,
    paths,
    notices,
    rows: () => readJsonLines(paths.meterPath),
    send: (options?) => replyTo(open(url, options)),
  };
}

/** Starts the built command, and resolves once it has printed its URL. */
export async function spawnProxy(sandbox, upstream, args = [], options = {}) {
  const command = options.bin ? [] : ['proxy'];
  const child = sandbox.start([...command, `--upstream=${upstream}`, '--port', '0', ...args], options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, 'close');
  const close = async () => {
    child.kill();
    return (await ended)[0];
  };
  running.push(close);
  await until(() => output.stdout.includes('http://') || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(output.stderr);
  return { url: /http:\/\/[\d.:]+/.exec(output.stdout)[0], output, close, child };
}
