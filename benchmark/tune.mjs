// `thrift tune` on published sessions: its figures beside an independent script's, and its time beside `usage`'s.
// Usage: node benchmark/tune.mjs HOMES, a folder with one HOME for each repository. It writes nothing there.
import fs from 'node:fs';
import path from 'node:path';
import { measureInTurn, timedRun } from './support/measure.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';
import { percent, printTable, total } from './support/table.mjs';

const RUNS = 5;
const MAX_POINTS_APART = 2;
const MAX_TIME_RATIO = 2;

/** Shares of the bill in percent, from harsh to mild, beyond a compaction point of 367,000. */
const REFERENCE = [
  { name: 'All', compaction: [5.2, 6.4], pause: [3.2, 5.5], includes: () => true },
  { name: 'Claude Code 2.1.100 or later', compaction: [13.7, 16.3], pause: [4.7, 5.5], includes: isRecent },
  {
    name: 'Codex',
    compaction: [4.9, 7.7],
    pause: [6.9, 9.7],
    includes: (file) => file.split(path.sep)[1] === '.codex',
  },
];

const [homes] = process.argv.slice(2).map((folder) => path.resolve(folder));
if (!homes) throw new Error('Name the folder that holds the homes.');
const transcripts = fs.readdirSync(homes, { recursive: true }).filter((file) => file.endsWith('.jsonl'));

function isRecent(file) {
  const [, minor, patch] = /"version":"2\.(\d+)\.(\d+)"/.exec(fs.readFileSync(path.join(homes, file), 'latin1')) ?? [];
  return minor > 1 || (minor === '1' && patch >= 100);
}

/** One home with links to these transcripts, whichever repository they are of. */
function homeWith(files) {
  const home = scratchFolder();
  for (const file of files) {
    const link = path.join(home, ...file.split(path.sep).slice(1));
    fs.mkdirSync(path.dirname(link), { recursive: true });
    if (!fs.existsSync(link)) fs.symlinkSync(path.join(homes, file), link);
  }
  return home;
}

const callIn = (home, ...args) => ({ args: [thriftBin, ...args, '--json'], cwd: home, env: bareEnvironment(home) });
const reportOf = (...call) => JSON.parse(timedRun(callIn(...call)).stdout);

const rows = [];
let isMet = true;
const laidOut = REFERENCE.map(({ includes }) => homeWith(transcripts.filter(includes)));
for (const [at, reference] of REFERENCE.entries()) {
  const report = reportOf(laidOut[at], 'tune', '--compact-at', '200000');
  isMet &&= Math.abs(report.totalUsd - reportOf(laidOut[at], 'usage', '--all').totalUsd) < 0.01;
  for (const id of ['compaction', 'pause']) {
    const own = [...report.changes, ...report.rejected].filter((change) => change.id === id);
    const shares = ['low', 'high'].map((end) => total(own, ({ savedShare }) => savedShare[end]));
    const apart = Math.max(...shares.map((share, end) => Math.abs(100 * share - reference[id][end])));
    isMet &&= apart <= MAX_POINTS_APART;
    const figures = [shares.map(percent).join(' to '), `${reference[id].join('% to ')}%`, apart.toFixed(1)];
    rows.push([reference.name, report.sessions, `$${report.totalUsd.toFixed(0)}`, id, ...figures]);
  }
}
printTable(['Sessions', '', 'Bill', 'Change', 'Thrift', 'Reference', 'Points apart'], rows);

const [all] = laidOut;
const [usage, tune] = measureInTurn(() => [callIn(all, 'usage', '--all'), callIn(all, 'tune')], { runs: RUNS });
const ratio = tune.cpuMs / usage.cpuMs;
console.log(
  `With a warm cache, usage takes ${Math.round(usage.cpuMs)} ms of CPU and tune ${Math.round(tune.cpuMs)}: ${ratio.toFixed(2)} times that.`,
);
process.exitCode = isMet && ratio <= MAX_TIME_RATIO ? 0 : 1;
