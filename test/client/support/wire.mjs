// Runs a real coding client against the mock and returns what it sent. Plain JavaScript, so benchmarks can use it.
//
//   const { requests } = await runClaude(createSandbox(), { prompts: ['hello', '/compact', 'go on'] });
//   occurrences(requests.at(-1), 'a fact');
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';
import { fileURLToPath } from 'node:url';
import { CLIENTS } from './clients.mjs';
import { isolate } from './isolation.mjs';
import { startMock } from './mock.mjs';

export { newestText, occurrences, requestText, requestTokens } from './requests.mjs';

/** For `args: ['--plugin-dir', pluginFolder]`. */
export const pluginFolder = fileURLToPath(new URL('../../../plugins/thrift-memory', import.meta.url));

/** Nothing is inherited from the caller. */
function baseEnvironment(home) {
  if (path.resolve(home) === os.userInfo().homedir) throw new Error('Give the client a scratch home, not your own.');
  const temporary = path.join(home, 'tmp');
  fs.mkdirSync(temporary, { recursive: true });
  const PATH = [path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter);
  return { PATH, HOME: home, USERPROFILE: home, TMPDIR: temporary, LANG: 'C.UTF-8' };
}

function inTerminal(command) {
  const line = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  return ['script', '--quiet', '--return', '--command', `stty cols 120 rows 40; exec ${line}`, '/dev/null'];
}

function endProcessGroup(child) {
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    child.kill('SIGKILL');
  }
}

async function runToEnd([file, ...args], { cwd, env, timeoutMs, drive }) {
  const child = spawn(file, args, { cwd, env, detached: true });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  // An early exit shows in the exit code.
  child.stdin.on('error', () => {});
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const [[code]] = await Promise.all([once(child, 'close', { signal }), drive(child)]);
    return { code, ...output };
  } catch (error) {
    throw signal.aborted ? new Error(`The client ran for over ${timeoutMs} ms.\n${output.stderr}`) : error;
  } finally {
    endProcessGroup(child);
  }
}

/**
 * Runs any command line of a client in clients.mjs.
 *
 * @param place `{home, project}`: scratch folders with no instruction file above them.
 * @param options.script the mock's replies; see mock.mjs.
 * @param options.through puts a proxy in the path: `async (mockUrl) => ({url, close})`.
 * @param options.terminal gives the client a terminal, for what it does only with a user there.
 * @param options.drive talks to it: `async (child, requests) => {}`.
 * @param options.around turns the client's command line into that of a program which starts the client itself.
 * @returns `{code, stdout, stderr, requests}`
 */
export async function runClient(id, { home, project }, options = {}) {
  const {
    args = [],
    script,
    env,
    through,
    terminal,
    timeoutMs = 90_000,
    drive = (child) => child.stdin.end(),
  } = options;
  const { around = (command) => command } = options;
  const mock = await startMock(script);
  let proxy;
  let isolated;
  try {
    proxy = await through?.(mock.url);
    const { url } = proxy ?? mock;
    const wholeEnv = { ...baseEnvironment(home), ...CLIENTS[id].env(home, url), ...env };
    isolated = await isolate(around([...CLIENTS[id].command(url), ...args]), url);
    const command = terminal ? inTerminal(isolated.command) : isolated.command;
    const driveChild = (child) => drive(child, mock.requests);
    const result = await runToEnd(command, { cwd: project, env: wholeEnv, timeoutMs, drive: driveChild });
    return { ...result, requests: mock.requests };
  } finally {
    isolated?.release();
    mock.close();
    await proxy?.close();
  }
}

async function runToSuccess(id, place, options) {
  const result = await runClient(id, place, options);
  if (result.code !== 0) throw new Error(`${id} exited ${result.code}: ${result.stderr || result.stdout.slice(-2000)}`);
  return result;
}

/**
 * One Claude Code session. `/compact` and `/clear` work as prompts, and a function among them is awaited between
 * turns. Script `Agent` calls with `run_in_background: false`, or the agent adds a turn of its own.
 *
 * @returns what `runClient` does, plus the client's `events` and the last `sessionId`.
 */
export async function runClaude(place, { prompts = ['hello'], args = [], ...options } = {}) {
  const events = [];
  async function drive(child) {
    const waiting = [...prompts];
    async function nextTurn() {
      while (typeof waiting[0] === 'function') await waiting.shift()();
      if (waiting.length === 0) child.stdin.end();
      else
        child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content: waiting.shift() } })}\n`);
    }
    await nextTurn();
    for await (const line of readline.createInterface({ input: child.stdout })) {
      if (!line.startsWith('{')) continue;
      events.push(JSON.parse(line));
      if (events.at(-1).type === 'result') await nextTurn();
    }
  }
  const streaming = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  const result = await runToSuccess('claude-code', place, { ...options, args: [...streaming, ...args], drive });
  return { ...result, events, sessionId: events.findLast((event) => event.session_id)?.session_id };
}

export function runCodex(place, { prompt = 'hello', args = [], ...options } = {}) {
  return runToSuccess('codex', place, { ...options, args: ['exec', '--skip-git-repo-check', ...args, prompt] });
}

export function runGemini(place, { prompt = 'hello', args = [], ...options } = {}) {
  return runToSuccess('gemini', place, { ...options, args: ['-m', 'gemini-2.5-pro', ...args, '-p', prompt] });
}

export function runCopilot(place, { prompt = 'hello', args = [], ...options } = {}) {
  return runToSuccess('copilot-cli', place, { ...options, args: [...args, '-p', prompt] });
}

/** The title spares the request that asks for one. */
export function runOpenCode(place, { prompt = 'hello', args = [], ...options } = {}) {
  return runToSuccess('opencode', place, { ...options, args: ['run', '--title', 'test', ...args, prompt] });
}
