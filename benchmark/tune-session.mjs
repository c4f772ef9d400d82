// One scripted long session in the real Claude Code, before and after `thrift tune --apply`, billed by the mock.
// Usage: node benchmark/tune-session.mjs [FILES]
import fs from 'node:fs';
import path from 'node:path';
import { newestText, occurrences, runClaude } from '../test/client/support/wire.mjs';
import { Biller, claudeTokens } from './support/billing.mjs';
import { timedRun } from './support/measure.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';
import { percent, printTable } from './support/table.mjs';

const FILES = Number(process.argv[2] ?? 240);
const FILES_A_TURN = 20;
const RULE = 'Never edit anything under vendor/, whatever I ask later.';
/** After a compaction the agent reads its latest files again, two in a request. */
const REREAD = { requests: 5, files: 2 };
const SUMMARY = `<summary>${'The modules so far were read, and nothing was changed. '.repeat(180)}</summary>`;
const MAX_ERROR = 0.2;

const root = scratchFolder();
const place = { home: path.join(root, 'home'), project: path.join(root, 'project') };
for (const folder of Object.values(place)) fs.mkdirSync(folder);
const fileOf = (number) => path.join(place.project, `module-${number}.js`);
for (let number = 0; number < FILES; number++) {
  const lines = Array.from(
    { length: 60 },
    (_, line) => `export const rate${line} = (order) => order.total * ${number} + ${line};`,
  );
  fs.writeFileSync(fileOf(number), `${lines.join('\n')}\n`);
}

function thrift(...args) {
  const call = { args: [thriftBin, ...args, '--json'], cwd: place.project, env: bareEnvironment(place.home) };
  return JSON.parse(timedRun(call).stdout);
}

/** The agent reads one file a request, and ends its turn after every twentieth. */
async function runSession() {
  const biller = new Biller();
  const state = { next: 0, turnEnd: FILES_A_TURN, rereads: [], compactions: 0 };
  const reading = (numbers) => ({
    tools: numbers.map((number) => ({ name: 'Read', input: { file_path: fileOf(number) } })),
  });
  function act(request) {
    if (newestText(request).includes('<summary> block')) {
      state.compactions++;
      state.rereads = Array.from({ length: REREAD.requests * REREAD.files }, (_, back) => state.next - 2 - back);
      return { text: SUMMARY };
    }
    if (state.rereads.length > 0) return reading(state.rereads.splice(0, REREAD.files));
    if (state.next < state.turnEnd) return reading([state.next++]);
    state.turnEnd = Math.min(FILES, state.turnEnd + FILES_A_TURN);
    return { text: 'Those modules are in order.' };
  }
  function answer(request) {
    const reply = act(request);
    return { ...reply, usage: biller.bill(request, claudeTokens(reply.text ?? JSON.stringify(reply.tools))) };
  }
  const later = Array.from({ length: Math.ceil(FILES / FILES_A_TURN) - 1 }, (_, turn) => `Review batch ${turn + 2}.`);
  const options = {
    prompts: [`${RULE} Review batch 1.`, ...later],
    script: [{ repeat: true, answer }],
    timeoutMs: 1_200_000,
  };
  const { requests } = await runClaude(place, options);
  const hasRule = occurrences(requests.at(-1), RULE) > 0;
  return {
    usd: biller.usd,
    peakTokens: biller.peakTokens,
    requests: requests.length,
    compactions: state.compactions,
    hasRule,
  };
}

thrift('init', '--client', 'claude-code');
const untuned = await runSession();
const { changes, applied } = thrift('tune', '--apply', '--yes', '--only', 'compaction');
if (applied.length === 0) throw new Error('tune proposed no compaction point.');
const tuned = await runSession();
const [check] = thrift('tune').checks;

const dollars = (usd) => `$${usd.toFixed(2)}`;
const span = ({ low, high }) => `${dollars(low)} to ${dollars(high)}`;
const row = (name, run) => [
  name,
  run.requests,
  run.peakTokens,
  run.compactions,
  dollars(run.usd),
  run.hasRule ? 'yes' : 'no',
];
printTable(
  ['', 'Requests', 'Largest context', 'Compactions', 'Bill', 'Rule in the last request'],
  [row('Untuned', untuned), row(`Tuned to ${applied[0].value}`, tuned)],
);
const predicted = changes[0].savedUsd;
const savedUsd = untuned.usd - tuned.usd;
const error = savedUsd / ((predicted.low + predicted.high) / 2) - 1;
console.log(
  `Saved ${dollars(savedUsd)}. tune predicted ${span(predicted)}; the saving is ${percent(error)} off its middle.`,
);
console.log(`Afterwards, tune reports a saving of ${span(check.savedUsd)}.`);
process.exitCode = Math.abs(error) <= MAX_ERROR && tuned.hasRule ? 0 : 1;
