// node benchmark/panel.mjs [--memories 100000] [--rows 1000000] [--runs 9] [--release FOLDER]
//
// `thrift panel summary --json` on a large home, against the same command on an empty one. The two run in turn,
// so that both meet the same load, and the medians of their CPU times are compared. Target: at most 1.5 times,
// and under 200 MB. The large home is measured unchanged, and with receipts appended before every run. The meter
// is synthetic: a year of rows from 50 agents in 20 projects, ten to a conversation, each explaining up to four
// memories. The answers are checked against the generator's own sums. The second table is the server's time to
// answer the web page, by the clock. Last, thrift-memory 0.0.7 runs on the same files.
// With a built checkout of an earlier release, the first sum is timed in both. Target: a third of 3b7c2f0's time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { measureOnce, measureProcess, median, timedRun } from './support/measure.mjs';
import { seededRandom, syntheticMemories, writeStore } from './support/memories.mjs';
import { installOldThrift } from './support/peers.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';

const defaults = { memories: '100000', rows: '1000000', runs: '9' };
const options = Object.fromEntries(
  Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]),
);
const { release, ...counts } = parseArgs({ options: { ...options, release: { type: 'string' } } }).values;
const { memories, rows, runs } = Object.fromEntries(
  Object.entries(counts).map(([name, value]) => [name, Number(value)]),
);

const YEAR_MS = 365 * 86_400_000;
const START = Date.now() - YEAR_MS;
const ROWS_A_WRITE = 10_000;

const [emptyHome, home] = [scratchFolder(), scratchFolder()];
const meterPath = path.join(home, '.thrift', 'meter.jsonl');
const records = syntheticMemories(memories);
writeStore(path.join(home, '.thrift', 'memories.jsonl'), records);

const random = seededRandom(5);
const below = (limit) => Math.floor(random() * limit);
const projects = Array.from({ length: 20 }, (_, n) => ({ id: `id-${n}`, path: `/code/project-${n}` }));
const [truth, firstProject] = [0, 1].map(() => ({ runs: 0, netSavedTokens: 0 }));

function nextRow() {
  const [injectedTokens, baselineTokens] = [below(1500), 1500 + below(20_000)];
  const conversation = Math.floor(truth.runs / 10);
  const memoryIds = Array.from({ length: below(5) }, () => records[below(memories)].id);
  const row = {
    at: START + Math.floor((truth.runs / rows) * YEAR_MS),
    agentId: `agent-${below(50)}`,
    via: 'mcp',
    injectedTokens,
    baselineTokens,
    savedTokens: baselineTokens - injectedTokens,
    netTokens: below(2000) - injectedTokens,
    budgetPressure: 'none',
    memoryIds,
    pieces: memoryIds.map((id) => ({
      id,
      outcome: 'chosen',
      reason: 'match',
      hash: 'h',
      wordCount: 2,
      wordsAt: [1, 4],
    })),
    contextId: `conversation-${conversation}`,
    project: projects[conversation % projects.length],
    client: 'claude-code',
  };
  for (const sums of row.project === projects[0] ? [truth, firstProject] : [truth]) {
    sums.runs++;
    sums.netSavedTokens += row.netTokens;
  }
  return `${JSON.stringify(row)}\n`;
}

function appendRows(count) {
  for (let left = count; left > 0; left -= ROWS_A_WRITE) {
    fs.appendFileSync(meterPath, Array.from({ length: Math.min(left, ROWS_A_WRITE) }, nextRow).join(''));
  }
}

/** One timed run of our summary. `prepare` runs before it, and before its warm-up and its memory probe. */
function measureSummary(folder, { prepare = () => {}, args = ['summary'], sums = truth, pick = (json) => json } = {}) {
  let expected;
  const call = (run) => {
    prepare();
    if (run === 1) expected = folder === home ? { ...sums } : { runs: 0 };
    return { args: [thriftBin, 'panel', ...args, '--json'], env: bareEnvironment(folder) };
  };
  const result = measureProcess(call, { runs: 1 });
  const summary = pick(JSON.parse(result.outputs[0].stdout));
  for (const [field, value] of Object.entries(expected)) {
    if (summary[field] !== value) throw new Error(`${field} is ${summary[field]}, but should be ${value}.`);
  }
  return result;
}

async function timePage() {
  const server = spawn(process.execPath, [thriftBin, 'panel', 'serve', '--port', '0'], { env: bareEnvironment(home) });
  try {
    const [url] = /http\S+/.exec(await once(server.stdout, 'data'));
    const views = [
      'overview?',
      'overview?project=project-0&period=30d',
      'receipts?',
      'conversations?',
      'timeline?conversation=conversation-7',
      'topics?',
      'memories?',
      'memories?search=invoice+retry',
      'memories?order=least-recalled',
    ];
    const table = {};
    for (const view of views) {
      const times = [];
      for (let run = 0; run < runs; run++) {
        appendRows(1);
        const startedAt = performance.now();
        const reply = await fetch(`${url}/page/${view}&limit=25`);
        const text = await reply.text();
        if (!reply.ok) throw new Error(`${view}: ${text}`);
        times.push(performance.now() - startedAt);
      }
      table[view.replace(/\?$/, '')] = { ms: Math.round(median(times)) };
    }
    return table;
  } finally {
    server.kill();
  }
}

appendRows(rows);
console.log(`${memories} memories, ${rows} rows (${Math.round(fs.statSync(meterPath).size / 1e6)} MB)`);

/** The search index is built first, so that the time is the meter's alone. */
function firstSum(bin) {
  fs.rmSync(`${meterPath}.summary`, { force: true });
  timedRun({ args: [bin, 'search', 'invoice'], env: bareEnvironment(home), cwd: home });
  return measureOnce({ args: [bin, 'panel', 'summary', '--json'], env: bareEnvironment(home) });
}

const coldBefore = release && firstSum(path.join(release, 'bin', 'thrift.cjs'));
const cold = firstSum(thriftBin);
const lists = measureOnce({ args: [thriftBin, 'panel', 'memories', '--limit', '1'], env: bareEnvironment(home) });
if (coldBefore) console.log(`The first sum takes ${(cold.cpuMs / coldBefore.cpuMs).toFixed(2)} of the release's time.`);
const rounds = Array.from({ length: runs }, () => ({
  'empty home': measureSummary(emptyHome),
  'large home, unchanged': measureSummary(home),
  'large home, 10 new rows': measureSummary(home, { prepare: () => appendRows(10) }),
  'one project': measureSummary(home, { args: ['summary', '--project', 'project-0'], sums: firstProject }),
  'last 30 days (sums not checked)': measureSummary(home, { args: ['summary', '--period', '30d'], sums: {} }),
  'panel projects': measureSummary(home, {
    args: ['projects'],
    sums: firstProject,
    pick: (json) => json.projects.find(({ name }) => name === 'project-0'),
  }),
}));
const oldPanel = { args: [installOldThrift().bins['thrift-panel'], 'summary'], env: bareEnvironment(home) };
const results = {
  ...Object.fromEntries(Object.keys(rounds[0]).map((name) => [name, rounds.map((round) => round[name])])),
  'large home, meter summed anew': [cold],
  'large home, lists made anew': [lists],
  ...(coldBefore && { 'the release, meter summed anew': [coldBefore] }),
};

const cpuOf = (samples) => median(samples.map(({ cpuMs }) => cpuMs));
const lineFor = (samples) => ({
  'CPU ms': Math.round(cpuOf(samples)),
  'times empty': Number((cpuOf(samples) / cpuOf(results['empty home'])).toFixed(2)),
  'peak MB': Math.round(Math.max(...samples.map(({ peakMb }) => peakMb))),
});
console.table(Object.fromEntries(Object.entries(results).map(([name, samples]) => [name, lineFor(samples)])));
console.table(await timePage());
try {
  console.table({ 'thrift-memory 0.0.7, large home': lineFor([measureOnce(oldPanel)]) });
} catch (error) {
  console.log(
    `thrift-memory 0.0.7 fails on the large home: ${/^.*Error.*$/m.exec(error.message)?.[0] ?? error.message}`,
  );
}
