// Do the readers of users' text take linear time? Each awkward input is read at one size and at four times that
// size, through the library, and the CPU times are compared. 4 is linear and 16 quadratic; above 8 fails.
import fs from 'node:fs';
import path from 'node:path';
import Table from 'cli-table3';
import { JsonlStore, ScopedRetriever, ThriftMcpServer } from '../dist/index.js';
import { scratchFolder } from './support/scratch.mjs';

const SMALL_CHARACTERS = 30_000;
/** Shorter times are mostly noise. */
const FLOOR_MS = 40;
const UNITS = [
  'a',
  ' ',
  '\n',
  '*a',
  '[',
  '`',
  '> ',
  '- ',
  '- a\n',
  '  - a\n- b\n',
  '# a\n',
  '|a',
  '|a|b|\n|-|-|\n',
  '<a>\n',
  '<!--',
  '<!-- thrift:cues ',
  '```\n',
  'aB',
  'a_',
  'a.',
  '中',
  'é',
  '{"op":"',
  'password=',
  '\\',
];

function inFolder(name, text) {
  const folder = scratchFolder();
  fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

const READERS = {
  'Markdown source': (text) =>
    new ScopedRetriever({ fileRoot: inFolder('AGENTS.md', text) }).recall(new JsonlStore(), { task: 'a b' }),
  Log: (text) => new JsonlStore({ path: path.join(inFolder('log', text), 'log') }).list(),
  'Logged memory': (text) => READERS.Log(`${JSON.stringify({ op: 'put', record: { id: 'a', scope: 'org', text } })}\n`),
  Task(task) {
    const server = new ThriftMcpServer({ store: new JsonlStore() });
    server.remember({ text: 'Some fact.' });
    server.recall({ task });
  },
};

function cpuMs(read, unit, characters) {
  const text = `x\n${unit.repeat(characters / unit.length)}x`;
  const start = process.cpuUsage();
  read(text);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const table = new Table({
  head: ['Reader', 'Worst input', 'Growth', 'Slowest input', 'ms'],
  style: { head: [], border: [], compact: true },
});
for (const [name, read] of Object.entries(READERS)) {
  const results = UNITS.map((unit) => {
    const [small, large] = [1, 4].map((factor) => cpuMs(read, unit, factor * SMALL_CHARACTERS));
    return { unit: JSON.stringify(unit), large, growth: large / Math.max(small, FLOOR_MS) };
  });
  const [worst, slowest] = ['growth', 'large'].map((field) => results.toSorted((a, b) => b[field] - a[field])[0]);
  table.push([name, worst.unit, worst.growth.toFixed(1), slowest.unit, slowest.large.toFixed(0)]);
  if (worst.growth > 8) process.exitCode = 1;
}
console.log(table.toString());
