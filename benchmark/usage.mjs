// `thrift usage --all` beside ccusage, offline, on the same invented transcripts: totals, time and memory.
// Usage: node benchmark/usage.mjs [MEGABYTES]
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from './support/measure.mjs';
import { installPeer } from './support/peers.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';
import { printTable } from './support/table.mjs';
import { writeHistory } from './support/transcripts.mjs';

const RUNS = 3;
const TIMED = 'TIMEFORMAT="%3R %3U %3S"; { time "$@" 2>&4; } 4>&2 2>&3';
const MEMORY_PROBE = fileURLToPath(new URL('support/peak-memory.cjs', import.meta.url));

const megabytes = Number(process.argv[2] ?? 1000);
const ccusage = path.join(installPeer('ccusage', '20.0.24'), 'src', 'cli.js');
const home = scratchFolder();
const sessions = writeHistory(home, megabytes * 1e6);

function run(...args) {
  const stdio = ['ignore', 'pipe', 'pipe', 'pipe', 'ignore', 'pipe'];
  const options = { cwd: home, env: bareEnvironment(home), stdio, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { status, output } = spawnSync(
    '/bin/bash',
    ['--norc', '-c', TIMED, 'bash', process.execPath, ...args],
    options,
  );
  if (status !== 0) throw new Error(output[2]);
  const [wall, user, system] = output[3].split(' ').map(Number);
  return { wall, cpu: user + system, peakMb: Number(output[5]) / 1024, json: JSON.parse(output[1]) };
}

const thrift = () => run('--require', MEMORY_PROBE, thriftBin, 'usage', '--all', '--json');
const first = thrift();
const rounds = Array.from({ length: RUNS }, () => ({
  first,
  second: thrift(),
  peer: run(ccusage, 'daily', '--offline', '--json'),
}));

const middle = (name, figure) => median(rounds.map((round) => round[name][figure]));
const row = (label, name, { totalTokens, totalUsd, totalCost }) => [
  label,
  ...['wall', 'cpu'].map((figure) => middle(name, figure).toFixed(2)),
  (middle('peer', 'wall') / middle(name, 'wall')).toFixed(2),
  // The probe sees only Node, and ccusage does its work in a native program.
  name === 'peer' ? '' : Math.round(middle(name, 'peakMb')),
  totalTokens,
  (totalUsd ?? totalCost).toFixed(2),
];
const [{ second, peer }] = rounds;
console.log(
  `${megabytes} MB, ${sessions} sessions, ${first.json.requests} requests. One first run; medians of ${RUNS} for the others.`,
);
printTable(
  ['', 'Wall s', 'CPU s', 'Speed', 'Peak MB', 'Tokens', 'USD'],
  [
    row('ccusage', 'peer', peer.json.totals),
    row('Thrift, first run', 'first', first.json),
    row('Thrift, second run', 'second', second.json),
  ],
);
const difference = first.json.totalUsd / peer.json.totals.totalCost - 1;
console.log(`The totals differ by ${(100 * difference).toFixed(3)}%.`);
process.exitCode = Math.abs(difference) <= 0.01 ? 0 : 1;
