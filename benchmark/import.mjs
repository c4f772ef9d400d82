// How the cost of `thrift import` grows with its input: node benchmark/import.mjs [COUNT...]
//
// For each count (default 10,000 and 100,000), generated one-line facts in Markdown files of 500 are imported into an
// empty store, imported again, exported as JSONL, and that export is imported into a second empty store. Each step is
// one run of the built CLI, measured by its CPU time, which includes the secret check and indexing.
// thrift-memory 0.0.7's script is timed on the same folder; it stores each file whole and builds no index.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { installOldThrift } from './support/peers.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';

const FACTS_PER_FILE = 500;
const USAGE_PROBE = `process.on('exit', () => require('fs').writeSync(3, JSON.stringify(process.resourceUsage())));`;
const SUBJECTS = ['billing', 'search', 'checkout', 'login', 'export', 'mailer', 'inventory'];
const VERBS = ['retries', 'caches', 'validates', 'logs', 'batches'];

const factAt = (at) => `- The ${SUBJECTS[at % 7]} service ${VERBS[at % 5]} job ${at} on queue q${(at * 7919) % 1000}.`;

function writeFacts(folder, count) {
  fs.mkdirSync(folder);
  for (let start = 0; start < count; start += FACTS_PER_FILE) {
    const facts = Array.from({ length: Math.min(FACTS_PER_FILE, count - start) }, (_, at) => factAt(start + at));
    fs.writeFileSync(path.join(folder, `notes-${start}.md`), `# Notes ${start}\n\n${facts.join('\n')}\n`);
  }
}

function measure(home, args) {
  const probe = path.join(home, 'usage.cjs');
  fs.writeFileSync(probe, USAGE_PROBE);
  const options = {
    cwd: home,
    env: bareEnvironment(home),
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: 2 ** 28,
  };
  const { status, output } = spawnSync(process.execPath, ['--require', probe, ...args], options);
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${output[2]}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3]);
  return { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMb: maxRSS / 1024, stdout: output[1].toString() };
}

const counts = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000];
const oldScript = path.join(installOldThrift().folder, 'scripts', 'import-memories.mjs');
const rows = [];
for (const count of counts) {
  const [first, second, old] = [scratchFolder(), scratchFolder(), scratchFolder()];
  const [source, exported] = [path.join(first, 'memory'), path.join(first, 'all.jsonl')];
  writeFacts(source, count);
  const steps = [
    ['import Markdown', first, [thriftBin, 'import', source, '--json'], 'added'],
    ['import it again', first, [thriftBin, 'import', source, '--json'], 'unchanged'],
    ['export JSONL', first, [thriftBin, 'export', exported, '--scope=all', '--json'], 'added'],
    ['import JSONL', second, [thriftBin, 'import', exported, '--json'], 'added'],
    ['0.0.7 import', old, [oldScript, `--source=${source}`]],
  ];
  for (const [step, home, args, counted] of steps) {
    const { cpuSeconds, peakMb, stdout } = measure(home, args);
    if (counted && JSON.parse(stdout)[counted] !== count) throw new Error(`${step} did not handle ${count} memories.`);
    const perFact = Math.round((cpuSeconds * 1e6) / count);
    rows.push({
      facts: count,
      step,
      'CPU s': +cpuSeconds.toFixed(2),
      'µs a fact': perFact,
      'peak MB': Math.round(peakMb),
    });
  }
}
console.table(rows);
