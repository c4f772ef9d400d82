// The kinds of process that share one home. Each starts one process and reports what it saw acknowledged.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import readline from 'node:readline';
import { thriftBin } from '../support/scratch.mjs';

const MCP_WRITES = 25;
const NO_BUG = /hit a bug|panicked/;

/** @param run `{cwd, env, live, nextFact, acknowledge, fault}`. Resolves when the process has ended, however it did. */
async function runThrift(run, args, { input, onLine } = {}) {
  const child = spawn(process.execPath, [thriftBin, ...args], { cwd: run.cwd, env: run.env });
  run.live.add(child);
  const output = { stdout: '', stderr: '' };
  child.stdin.on('error', () => {});
  child.stderr.on('data', (chunk) => {
    output.stderr += chunk;
  });
  readline.createInterface({ input: child.stdout }).on('line', (line) => {
    output.stdout += line;
    onLine?.(line, child);
  });
  if (onLine) child.stdin.write(input);
  else child.stdin.end(input);

  const [code, signal] = await once(child, 'close');
  run.live.delete(child);
  const wasKilled = signal === 'SIGKILL';
  if (!wasKilled && (code !== 0 || NO_BUG.test(output.stderr)))
    run.fault(`thrift ${args[0]} ended with ${signal ?? code}: ${output.stderr}`);
  return code === 0 ? output.stdout : undefined;
}

async function cli(run) {
  const text = run.nextFact();
  if (await runThrift(run, ['remember', text])) run.acknowledge({ text });
}

function mcp(run) {
  const facts = Array.from({ length: MCP_WRITES }, run.nextFact);
  const request = (id) =>
    `${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'remember', arguments: { text: facts[id] } } })}\n`;
  const onLine = (line, child) => {
    const { id, result } = JSON.parse(line);
    if (result.isError) run.fault(`MCP remember failed: ${result.content[0].text}`);
    else run.acknowledge({ text: facts[id], id: JSON.parse(result.content[0].text).id });
    if (id + 1 < facts.length) child.stdin.write(request(id + 1));
    else child.stdin.end();
  };
  return runThrift(run, ['mcp'], { input: request(0), onLine });
}

function hook(run) {
  const isStart = run.random() < 0.5;
  const event = isStart
    ? { hook_event_name: 'SessionStart', source: 'startup' }
    : { hook_event_name: 'UserPromptSubmit', prompt: run.nextFact() };
  const input = JSON.stringify({ session_id: `s${Math.floor(run.random() * 8)}`, cwd: run.cwd, ...event });
  return runThrift(run, [isStart ? 'session-context' : 'prompt-context'], { input });
}

async function panel(run) {
  const write = run.pickWrite();
  if (!write?.id || run.random() < 0.3) await runThrift(run, ['panel', 'summary']);
  else if (await runThrift(run, ['panel', 'pin', write.id])) write.pinned = true;
}

const compact = (run) => runThrift(run, ['compact']);

export const WORKERS = [...Array(4).fill(cli), ...Array(5).fill(mcp), ...Array(4).fill(hook), panel, panel, compact];
