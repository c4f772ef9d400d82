// `thrift usage --all` beside ccusage, offline, on the same transcripts: totals, causes, time and memory.
// Usage: node benchmark/usage.mjs [MEGABYTES | --homes FOLDER] [--earlier BIN]
// FOLDER holds home folders with real transcripts, which are read as one. BIN is an earlier Thrift, to run in turn.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { median } from './support/measure.mjs';
import { installPeer } from './support/peers.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';
import { printTable } from './support/table.mjs';
import { writeHistory } from './support/transcripts.mjs';

const RUNS = 3;
const TIMED = 'TIMEFORMAT="%3R %3U %3S"; { time "$@" 2>&4; } 4>&2 2>&3';
const MEMORY_PROBE = fileURLToPath(new URL('support/peak-memory.cjs', import.meta.url));

const options = { homes: { type: 'string' }, earlier: { type: 'string' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const ccusage = path.join(installPeer('ccusage', '20.0.24'), 'src', 'cli.js');
const home = scratchFolder();
if (values.homes) {
  for (const name of fs.readdirSync(values.homes)) {
    fs.cpSync(path.join(values.homes, name), home, { recursive: true, preserveTimestamps: true });
  }
} else writeHistory(home, Number(positionals[0] ?? 1000) * 1e6);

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

function firstAndSecond(name, bin) {
  fs.rmSync(path.join(home, '.thrift'), { recursive: true, force: true });
  const usage = () => run('--require', MEMORY_PROBE, bin, 'usage', '--all', '--json');
  return { [`${name}, first run`]: usage(), [`${name}, second run`]: usage() };
}

const rounds = Array.from({ length: RUNS }, () => ({
  ccusage: run(ccusage, 'daily', '--offline', '--json'),
  ...firstAndSecond('Thrift', thriftBin),
  ...(values.earlier && firstAndSecond('Earlier', path.resolve(values.earlier))),
}));

const percent = (share) => `${(100 * share).toFixed(2)}%`;
const otherShare = ({ causes, totalUsd }) => causes.find(({ id }) => id === 'other').usd / totalUsd;
const middle = (name, figure) => median(rounds.map((round) => round[name][figure]));
const [ours, theirs] = [rounds[0]['Thrift, first run'].json, rounds[0].ccusage.json];
console.log(`${ours.sessions.length} sessions, ${ours.requests} requests. Medians of ${RUNS} runs in turn.`);
printTable(
  ['', 'Wall s', 'CPU s', 'Wall over ccusage', 'Peak MB', 'Tokens', 'USD', 'Other'],
  Object.entries(rounds[0]).map(([name, { json }]) => [
    name,
    ...['wall', 'cpu'].map((figure) => middle(name, figure).toFixed(2)),
    (middle(name, 'wall') / middle('ccusage', 'wall')).toFixed(2),
    // The probe sees only Node, with all its threads, and ccusage does its work in a native program.
    ...(json.totals
      ? ['', json.totals.totalTokens, json.totals.totalCost.toFixed(2), '']
      : [Math.round(middle(name, 'peakMb')), json.totalTokens, json.totalUsd.toFixed(2), percent(otherShare(json))]),
  ]),
);

const byModel = new Map(ours.models.map(({ model, tokens, usd }) => [model, { tokens, usd: usd ?? 0 }]));
for (const use of theirs.daily.flatMap((day) => day.modelBreakdowns)) {
  const { tokens, usd } = byModel.get(use.modelName) ?? { tokens: 0, usd: 0 };
  const theirTokens = use.inputTokens + use.outputTokens + use.cacheReadTokens + use.cacheCreationTokens;
  byModel.set(use.modelName, { tokens: tokens - theirTokens, usd: usd - use.cost });
}
const difference = ours.totalUsd / theirs.totals.totalCost - 1;
console.log(`The totals differ by ${percent(difference)}. Thrift's figures less ccusage's, where a model's differ:`);
printTable(
  ['Model', 'Tokens', 'USD', 'Priced by Thrift'],
  [...byModel]
    .filter(([, { tokens, usd }]) => tokens !== 0 || Math.abs(usd) >= 0.005)
    .map(([model, { tokens, usd }]) => [
      model,
      tokens,
      usd.toFixed(2),
      ours.unpricedModels.includes(model) ? 'no' : 'yes',
    ]),
);
process.exitCode = Math.abs(difference) <= 0.01 && otherShare(ours) < 0.04 ? 0 : 1;
