// What a sync of ten changes costs as the store grows: node benchmark/sync.mjs [COUNT...]
//
// For each count (default 1,000 and 100,000), two homes share that many generated memories through a local bare
// repository. Then, in rounds that take the counts in turn, one home adds four memories, edits three and forgets
// three, and both sync. CPU time is that of the built CLI with every git process, the remote's included.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { JsonlStore } from '../dist/index.js';
import { median, timedRun } from './support/measure.mjs';
import { syntheticMemories, writeStore } from './support/memories.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';

const ROUNDS = 7;

const envOf = (home) => ({ ...bareEnvironment(home), PATH: process.env.PATH });
const storeOf = (home) => path.join(home, '.thrift', 'memories.jsonl');

function timedSync(home, remote, direction, expected) {
  const { cpuMs, stdout } = timedRun({ args: [thriftBin, 'sync', remote, '--json'], cwd: home, env: envOf(home) });
  const { added, updated, removed } = JSON.parse(stdout)[direction];
  if (added + updated + removed !== expected) throw new Error(`Expected ${expected} changes: ${stdout}`);
  return cpuMs;
}

function prepare(count) {
  const [sender, receiver, remote] = [scratchFolder(), scratchFolder(), scratchFolder()];
  execFileSync('git', ['init', '--bare', '--quiet', remote], { env: envOf(sender) });
  const records = syntheticMemories(count);
  writeStore(storeOf(sender), records);
  const exchange = (changes) => [
    timedSync(sender, remote, 'sent', changes),
    timedSync(receiver, remote, 'received', changes),
  ];
  return {
    count,
    records,
    exchange,
    store: new JsonlStore({ path: storeOf(sender) }),
    first: exchange(count),
    rounds: [],
  };
}

const counts = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 100_000];
const setups = counts.map(prepare);
for (let round = 0; round < ROUNDS; round++) {
  for (const { records, store, exchange, rounds } of setups) {
    const now = Date.now();
    for (let at = 0; at < 4; at++) store.add({ scope: 'org', text: `New fact ${round}.${at}.` }, now);
    for (const { id, text } of records.splice(0, 3)) store.update(id, { text: `${text} Revised.` }, now);
    for (const { id } of records.splice(0, 3)) store.remove(id);
    rounds.push(exchange(10));
  }
}
console.table(
  setups.map(({ count, first, rounds }) => ({
    memories: count,
    'send ten, CPU ms': Math.round(median(rounds.map(([sent]) => sent))),
    'receive ten, CPU ms': Math.round(median(rounds.map(([, received]) => received))),
    'first send, CPU s': +(first[0] / 1000).toFixed(1),
    'first receive, CPU s': +(first[1] / 1000).toFixed(1),
  })),
);
