// The time that the plugin adds to a prompt and to a tool call in the real Claude Code:
// `node benchmark/served-hooks.mjs [SIZE]`. The target is 0.5x `node -e 0` at 100,000 memories.
//
// A step lasts from one request to the mock until the next. Two sessions are open at once, with and without the
// plugin, and take turns, so both meet the same load; `node -e 0` runs between turns. Each turn is a new prompt, a
// Write and a command, in a project whose topics all have triggers. The figures are medians of wall time.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { pluginFolder, runClaude } from '../test/client/support/wire.mjs';
import { createRepository } from './support/instructions.mjs';
import { median } from './support/measure.mjs';
import { syntheticMemories, syntheticPrompts, writeStore } from './support/memories.mjs';
import { printTable } from './support/table.mjs';

const SIZE = Number(process.argv[2] ?? 100_000);
const [WARM_UP, TURNS] = [5, 40];
const prompts = syntheticPrompts(WARM_UP + TURNS);

function setUp(size) {
  const sections = Array.from({ length: 12 }, (_, at) => {
    const rules = syntheticMemories(14, { seed: 10 + at }).map(({ text }) => `- ${text}\n`);
    return `## Area ${at}\n<!-- thrift:paths area-${at}/** -->\n<!-- thrift:before make area-${at} -->\n\n${rules.join('')}`;
  });
  const repository = createRepository(['# Shop\n', ...sections].join('\n'));
  repository.slim();
  writeStore(path.join(repository.home, '.thrift', 'memories.jsonl'), syntheticMemories(size));
  repository.thrift('recall', 'cache');
  return repository;
}

const bareMs = [];
let queue = Promise.resolve();

/** Resolves, once the other session's turn is over, to the function that ends this one. */
async function takeTurn() {
  const [earlier, mine] = [queue, {}];
  queue = new Promise((resolve) => Object.assign(mine, { resolve }));
  await earlier;
  const startedAt = performance.now();
  spawnSync(process.execPath, ['-e', '0'], { env: {} });
  bareMs.push(performance.now() - startedAt);
  return mine.resolve;
}

async function session(repository, args) {
  const steps = { prompt: [], write: [], command: [] };
  let [lastAt, endTurn] = [0, undefined];
  const timed = (step) => () => {
    steps[step].push(performance.now() - lastAt);
    lastAt = performance.now();
    return true;
  };
  const script = prompts.flatMap((_, at) => [
    {
      when: timed('prompt'),
      tools: [{ name: 'Write', input: { file_path: path.join(repository.project, 'src', `${at}.ts`), content: 'x' } }],
    },
    { when: timed('write'), tools: [{ name: 'Bash', input: { command: 'true' } }] },
    { when: timed('command') },
  ]);
  async function nextTurn() {
    endTurn?.();
    endTurn = await takeTurn();
    lastAt = performance.now();
  }
  const { events } = await runClaude(repository, {
    args: [...args, '--allowedTools', 'Write', 'Bash'],
    prompts: [...prompts.flatMap((prompt) => [nextTurn, prompt]), () => endTurn()],
    script,
    timeoutMs: 900_000,
  });
  if (events.filter(({ type }) => type === 'result').length !== prompts.length) throw new Error('A turn is missing.');
  return Object.entries(steps).map(([step, times]) => [step, times.slice(WARM_UP)]);
}

const [plain, stored] = [setUp(1), setUp(SIZE)];
const [without, served] = await Promise.all([session(plain, []), session(stored, ['--plugin-dir', pluginFolder])]);
const { runs } = JSON.parse(stored.thrift('panel', 'summary', '--json'));
console.log(`node -e 0: ${median(bareMs).toFixed(0)} ms. Receipts in the meter: ${runs}.`);
printTable(
  ['Step', 'Without, ms', 'With, ms', 'Added, over node -e 0'],
  served.map(([step, times], at) => {
    const [before, after] = [median(without[at][1]), median(times)];
    return [step, before.toFixed(0), after.toFixed(0), `${((after - before) / median(bareMs)).toFixed(2)}x`];
  }),
);
