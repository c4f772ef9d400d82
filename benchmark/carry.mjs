// What comes back from published sessions, cut at each real compaction and at each pause of over an hour.
//
//   node benchmark/carry.mjs HOMES [--cases FOLDER]
//
// HOMES has one home folder for each repository. --cases also writes each cut's record, and what the agent really
// did next, for a model to judge.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { cutsOf } from './carry/truth.mjs';
import { measureOnce, median } from './support/measure.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';
import { percent, printTable, total } from './support/table.mjs';

const SHORT_CHARACTERS = 600;
const LARGE_BYTES = 100e6;

const { values, positionals } = parseArgs({ options: { cases: { type: 'string' } }, allowPositionals: true });
if (positionals.length !== 1) throw new Error('Name the folder of homes. docs/benchmarks.md says where they are from.');
const root = scratchFolder();
const [home, project] = [path.join(root, 'home'), path.join(root, 'project')];
fs.mkdirSync(project);
const place = { cwd: project, env: bareEnvironment(home) };

function thrift(args, input) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [thriftBin, ...args], {
    ...place,
    input,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`thrift ${args.join(' ')}: ${stderr}`);
  return stdout;
}

/** Makes the cut the scratch project's only conversation. */
function layOut({ client, name, text }) {
  fs.rmSync(home, { recursive: true, force: true });
  const folder =
    client === 'codex' ? ['.codex', 'sessions'] : ['.claude', 'projects', project.replace(/[^a-zA-Z\d]/g, '-')];
  const file = path.join(home, ...folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, client === 'codex' ? text.replace(/"cwd":"[^"]*"/, `"cwd":${JSON.stringify(project)}`) : text);
  return file;
}

function compactCall(client, file) {
  const payload = {
    hook_event_name: 'SessionStart',
    source: 'compact',
    session_id: 'one',
    transcript_path: file,
    cwd: project,
  };
  return [['session-context', '--client', client], JSON.stringify(payload)];
}

function recordOf(cut, file) {
  if (cut.kind === 'pause') return JSON.parse(thrift(['handoff', '--json'])).text;
  const [args, input] = compactCall(cut.client, file);
  const replies = [[], ['--part', '2'], ['--part', '3']].map((part) =>
    JSON.parse(thrift([...args, ...part], input) || '{}'),
  );
  return replies.flatMap((reply) => reply.hookSpecificOutput?.additionalContext ?? []).join('\n');
}

/** The stretches of the user's text in a record, between cuts, masks and a command's name. */
function quotedIn(record) {
  return [...record.matchAll(/<typed(?: answers="[^"]*")?[^>]*>(.*?)<\/typed>/gs)]
    .flatMap(([, text]) =>
      text.replace(/^\/[\w:-]+( |$)/, '').split(/ \[…[\d,]+ characters cut…\] |\[secret masked\]|<\/?pasted>|\n/),
    )
    .map((text) => text.replaceAll('&lt;', '<').trim());
}

let seed = 1;
function pick(items) {
  seed = (seed * 48_271) % 2_147_483_647;
  return items[seed % items.length];
}

/** Asks for a line of an older reply by four of its words, taken at random. */
function findsOlderLine({ replies }) {
  const wordsOf = (line) => [...new Set(line.match(/[\p{L}\d_]{3,}/gu))];
  const lines = replies
    .slice(0, -1)
    .flatMap((reply) => reply.split('\n'))
    .filter((line) => wordsOf(line).length >= 6);
  if (lines.length === 0) return [];
  return [0, 1].map(() => {
    const line = pick(lines);
    const words = new Set();
    while (words.size < 4) words.add(pick(wordsOf(line)));
    const { text } = JSON.parse(thrift(['recall', [...words].join(' '), '--earlier', '--budget', '1000', '--json']));
    return text.includes(line.trim());
  });
}

const results = [];
let largest = { text: '' };
for (const cut of cutsOf(positionals[0])) {
  const record = recordOf(cut, layOut(cut));
  const short = cut.typed.filter(({ length }) => length < SHORT_CHARACTERS);
  results.push({
    group: `${cut.client}, ${cut.kind}`,
    tokens: countTokens(record, { disallowedSpecial: new Set() }),
    short: short.length,
    whole: short.filter((text) => record.includes(text) || cut.kept.some((held) => held?.includes(text))).length,
    foreign: quotedIn(record).filter((text) => text && !cut.theirs.some((theirs) => theirs.includes(text))).length,
    found: findsOlderLine(cut),
  });
  if (cut.client === 'claude-code' && cut.text.length > largest.text.length) largest = cut;
  if (!values.cases) continue;
  const { text: _text, replies: _replies, ...shown } = cut;
  fs.mkdirSync(values.cases, { recursive: true });
  fs.writeFileSync(
    path.join(values.cases, `${results.length}.json`),
    JSON.stringify({ ...shown, record, ...results.at(-1) }),
  );
}

function rowOf(group, cuts) {
  const [short, tries] = [total(cuts, (cut) => cut.short), cuts.flatMap((cut) => cut.found)];
  const whole = `${percent(total(cuts, (cut) => cut.whole) / short)} of ${short}`;
  const found = `${percent(total(tries, Number) / tries.length)} of ${tries.length}`;
  return [
    group,
    cuts.length,
    median(cuts.map(({ tokens }) => tokens)),
    whole,
    total(cuts, (cut) => cut.foreign),
    found,
  ];
}
const groups = [...new Set(results.map(({ group }) => group))].sort();
printTable(
  ['', 'cuts', 'median tokens', 'short messages whole', "lines not the user's", 'older line found'],
  [
    ...groups.map((group) =>
      rowOf(
        group,
        results.filter((cut) => cut.group === group),
      ),
    ),
    rowOf('all', results),
  ],
);

// The largest cut, repeated under new ids.
const file = layOut({ ...largest, text: '' });
for (let copy = 0; fs.statSync(file).size < LARGE_BYTES; copy++)
  fs.appendFileSync(file, largest.text.replace(/(?<=[uU]uid":")\w{4}/g, String(copy).padStart(4, '0')));
const [args, input] = compactCall('claude-code', file);
if (!thrift(args, input).includes('<typed'))
  throw new Error('The hook brought nothing back from the large transcript.');
const runs = [0, 1, 2, 3, 4].map(() => {
  const startedAt = performance.now();
  return { ...measureOnce({ ...place, args: [thriftBin, ...args], input }), wallMs: performance.now() - startedAt };
});
const [wallMs, cpuMs, peakMb] = ['wallMs', 'cpuMs', 'peakMb'].map((key) =>
  Math.round(median(runs.map((run) => run[key]))),
);
console.log(
  `The hook on ${Math.round(fs.statSync(file).size / 1e6)} MB: ${wallMs} ms, ${cpuMs} ms of CPU, ${peakMb} MB.`,
);
