// Sixteen processes (hooks, MCP, CLI, compact, panel) share one home while random ones are killed with SIGKILL.
// Afterwards every acknowledged write must be in the log and in the index. Usage: node benchmark/stress.mjs [KILLS]
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { JsonlStore } from '../dist/index.js';
import { WORKERS } from './stress/workers.mjs';
import { seededRandom } from './support/memories.mjs';
import { bareEnvironment, scratchFolder } from './support/scratch.mjs';

const KILLS = Number(process.argv[2] ?? 200);
const TIME_LIMIT_MS = 10 * 60_000;
/** Slow enough that most processes get as far as writing. */
const MEAN_GAP_MS = 600;

const home = scratchFolder();
const random = seededRandom(1);
const writes = [];
const faults = [];
let facts = 0;
const run = {
  cwd: home,
  env: bareEnvironment(home),
  live: new Set(),
  random,
  nextFact: () => `Stress fact number ${++facts} concerns the billing queue.`,
  acknowledge: (write) => writes.push(write),
  pickWrite: () => writes[Math.floor(random() * writes.length)],
  fault: (message) => faults.push(message),
};

let kills = 0;
const deadline = Date.now() + TIME_LIMIT_MS;
const isRunning = () => kills < KILLS && Date.now() < deadline;

async function killAtRandom() {
  while (isRunning()) {
    await sleep(2 * MEAN_GAP_MS * random());
    if ([...run.live][Math.floor(random() * run.live.size)]?.kill('SIGKILL')) kills++;
  }
}

async function keepRunning(worker) {
  while (isRunning()) await worker(run);
}

function countLost(storePath) {
  const stored = new Map(new JsonlStore({ path: storePath }).list().map((record) => [record.text, record]));
  return writes.filter(({ text, pinned }) => !stored.has(text) || (pinned && !stored.get(text).pinned)).length;
}

await Promise.all([killAtRandom(), ...WORKERS.map(keepRunning)]);

const storePath = path.join(home, '.thrift', 'memories.jsonl');
const bareCopy = path.join(scratchFolder(), 'memories.jsonl');
fs.copyFileSync(storePath, bareCopy);
const [lostFromIndex, lostFromLog] = [countLost(storePath), countLost(bareCopy)];

console.log(`${WORKERS.length} processes at a time, ${kills} kills.`);
console.log(`Acknowledged: ${writes.length} memories and ${writes.filter(({ pinned }) => pinned).length} pins.`);
console.log(
  `Lost: ${lostFromLog} from the log, ${lostFromIndex} from the index. Failures of processes that were not killed: ${faults.length}.`,
);
for (const fault of faults.slice(0, 10)) console.log(fault);
process.exitCode = lostFromLog + lostFromIndex + faults.length === 0 && writes.length > 0 && kills === KILLS ? 0 : 1;
