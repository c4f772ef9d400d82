// Speed as the store grows, beside thrift-memory 0.0.7 and the official MCP memory server, on the same seeded
// synthetic memories. MCP figures are medians of wall time through the SDK's client on a warm server; the others
// are CPU time of a whole process. Usage: node benchmark/scale.mjs [SIZE...]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import Table from 'cli-table3';
import { homeWith, startMemoryServer, startOldThrift, startThrift } from './scale/servers.mjs';
import { measureProcess, median } from './support/measure.mjs';
import { syntheticMemories, syntheticPrompts } from './support/memories.mjs';
import { installOldThrift } from './support/peers.mjs';
import { thriftBin } from './support/scratch.mjs';

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000, 100_000];
/** The peers take seconds a call on a large store, so every series also has a time limit. */
const SERIES = { warmUp: 30, calls: 100, limitMs: 12_000 };
const tasks = syntheticPrompts(SERIES.warmUp + SERIES.calls);
const newFacts = syntheticMemories(tasks.length, { seed: 99 }).map(({ text }) => text);

async function timeEach(call, inputs, limitMs) {
  const times = [];
  const deadline = performance.now() + limitMs;
  for (const input of inputs) {
    const start = performance.now();
    await call(input);
    times.push(performance.now() - start);
    if (performance.now() > deadline) break;
  }
  return times;
}

async function warmMedian(call, inputs) {
  await timeEach(call, inputs.slice(0, SERIES.warmUp), SERIES.limitMs / 4);
  return median(await timeEach(call, inputs.slice(SERIES.warmUp), SERIES.limitMs));
}

async function measureServer(name, starting) {
  const server = await starting;
  const recallMs = await warmMedian(server.recall, tasks);
  const writeMs = await warmMedian(server.write, newFacts);
  await server.close();
  return { [`MCP recall, ${name}`]: recallMs, [`MCP write, ${name}`]: writeMs };
}

function wallMs(args, { cwd, env }) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [thriftBin, ...args], { cwd, env, maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(String(stderr));
  return performance.now() - start;
}

async function measureSize(size) {
  const records = syntheticMemories(size);
  const [ours, theirs, empty] = [homeWith(records), homeWith(records), homeWith([])];
  fs.writeFileSync(
    path.join(ours.cwd, 'AGENTS.md'),
    newFacts.map((text, at) => (at % 10 ? `- ${text}\n` : `\n## Part ${at}\n\n`)).join(''),
  );
  const rebuildMs = wallMs(['recall', tasks[0]], ours);
  const importMs = wallMs(['import', '--source', path.join(theirs.home, '.thrift', 'memories.jsonl')], empty);
  const shell = measureProcess((run) => ({ args: [thriftBin, 'recall', tasks[run]], ...ours }), { runs: 7 });
  const oldHook = measureProcess(
    { args: [installOldThrift().bins['thrift-memory'], 'session-context'], ...theirs },
    { runs: 7 },
  );
  return {
    ...(await measureServer('Thrift', startThrift(ours))),
    ...(await measureServer('0.0.7', startOldThrift(theirs))),
    ...(await measureServer('memory server', startMemoryServer(records))),
    'Shell, thrift recall (CPU)': shell.cpuMs,
    'Shell, 0.0.7 session-context (CPU)': oldHook.cpuMs,
    'Whole store, index rebuild': rebuildMs,
    'Whole store, import': importMs,
  };
}

const columns = [];
for (const size of sizes) {
  console.error(`Measuring ${size} memories...`);
  columns.push(await measureSize(size));
}
const table = new Table({
  head: ['Milliseconds', ...sizes.map(String)],
  style: { head: [], border: [], compact: true },
});
for (const row of Object.keys(columns[0]).sort())
  table.push([row, ...columns.map((column) => column[row].toFixed(column[row] < 100 ? 1 : 0))]);
console.log(table.toString());
