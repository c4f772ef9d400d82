// What slimming saves on the wire: `npm run build && node benchmark/slim.mjs [--offline] [NAME...]`.
//
// Each evaluation file is the CLAUDE.md of a scratch repository, and the real Claude Code talks to a loopback mock.
// The measure is a request's o200k_base tokens above those of the same request with no instruction file, summed over
// the files. So it includes all of Thrift: index, plugin, hook output and the client's labels. A session takes the
// file's eight tasks in order, and then each again after /clear; "first" is the mean over those fresh starts.
// Delivery is the share of a task's needed lines in its first request. It is not task success: the mock opens no topic.
// The labels are model-labelled. --offline needs no client, and reports only the core.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import Table from 'cli-table3';
import { pluginFolder, requestText, requestTokens, runClaude } from '../test/client/support/wire.mjs';
import { installOldThrift } from './support/peers.mjs';
import { evaluationFolder, scratchFolder, thriftBin } from './support/scratch.mjs';

const isOffline = process.argv.includes('--offline');
const names = process.argv.slice(2).filter((argument) => !argument.startsWith('--'));
const data = path.join(evaluationFolder(), 'instructions');
const readRows = (name) => fs.readFileSync(path.join(data, name), 'utf8').trim().split('\n').map(JSON.parse);
const [tasks, always, cues] = ['tasks.jsonl', 'always.jsonl', 'cues.jsonl'].map(readRows);

const total = (items, amountOf) => items.reduce((sum, item) => sum + amountOf(item), 0);
const mean = (items, amountOf) => total(items, amountOf) / items.length;
const percent = (share) => `${(share * 100).toFixed(1)}%`;
const count = (amount) => Math.round(amount).toLocaleString('en-US');

/** Only the cues: the labels' own `always` marks would make the core's figure meaningless. */
function withCues(file, text) {
  const below = new Map(cues.filter((row) => row.file === file).map((row) => [row.line, row.cues]));
  const annotate = (line, at) => (below.has(at + 1) ? `${line}\n<!-- thrift:cues ${below.get(at + 1)} -->` : line);
  return text.split('\n').map(annotate).join('\n');
}

function createRepository(text, { slims = false } = {}) {
  const root = scratchFolder();
  const [home, project] = ['home', 'project'].map((name) => path.join(root, name));
  for (const folder of [home, project]) fs.mkdirSync(folder);
  const options = { cwd: project, env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home }, encoding: 'utf8' };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=x', '-c', 'user.email=x@example.invalid', ...args], options);
  git('init', '--quiet', '--initial-branch=main');
  if (text) fs.writeFileSync(path.join(project, 'CLAUDE.md'), text);
  const plan = slims && JSON.parse(execFileSync(process.execPath, [thriftBin, 'slim', '--apply', '--json'], options));
  git('add', '.');
  git('commit', '--quiet', '--allow-empty', '-m', 'Start');
  return { home, project, plan, read: (file) => fs.readFileSync(path.join(project, file), 'utf8') };
}

const plain = (text) =>
  text
    .replace(/\]\([^)\s]*/g, '](')
    .replace(/\s+/g, ' ')
    .trim();

/** A short line that could be taken for another, such as a fence, counts only beside one of its neighbours. */
function holds(text, lines, at) {
  const isDistinct = lines[at].length >= 10 && lines.filter((line) => line.includes(lines[at])).length === 1;
  if (isDistinct || lines[at].length >= 25) return text.includes(lines[at]);
  const before = lines.findLast((line, other) => other < at && line !== '');
  const after = lines.find((line, other) => other > at && line !== '');
  return text.includes(`${before} ${lines[at]}`) || text.includes(`${lines[at]} ${after}`);
}

const linesIn = (ranges, lines) =>
  [...lines.keys()].filter((at) => lines[at] !== '' && ranges.some(({ from, to }) => at + 1 >= from && at + 1 <= to));

async function runSession(repository, own, args = []) {
  const prompts = own.map(({ task }) => task);
  const afresh = prompts.slice(1).flatMap((prompt) => ['/clear', prompt]);
  const { requests } = await runClaude(repository, { prompts: [...prompts, ...afresh], args, timeoutMs: 300_000 });
  if (requests.length !== prompts.length * 2 - 1)
    throw new Error(`Expected one request a prompt; got ${requests.length}.`);
  const firsts = [requests[0], ...requests.slice(prompts.length)];
  const tokens = {
    first: mean(firsts, requestTokens),
    three: requestTokens(requests[2]),
    eight: requestTokens(requests[7]),
  };
  return { tokens, firsts };
}

function delivery(repository, own, lines, firsts) {
  const topics = repository.plan.topics.map((topic) => ({ ...topic, text: plain(repository.read(topic.path)) }));
  const core = plain(repository.read('CLAUDE.md'));
  return own.map(({ needed }, turn) => {
    const sent = plain(requestText(firsts[turn]));
    const wanted = linesIn(needed, lines);
    const missing = wanted.filter((at) => !holds(sent, lines, at));
    const named = topics.filter((topic) => sent.includes(plain(`${topic.path}: ${topic.headings.join(', ')}`)));
    return {
      inCore: wanted.filter((at) => holds(core, lines, at)).length / wanted.length,
      delivered: 1 - missing.length / wanted.length,
      missing: missing.length,
      indexed: missing.filter((at) => named.some(({ text }) => text.includes(lines[at]))).length,
    };
  });
}

/** thrift-memory 0.0.7 as its plugin wires it: an MCP server and a SessionStart hook. Its store is empty, like ours. */
function peerArguments() {
  const bin = installOldThrift().bins['thrift-memory'];
  const hook = { type: 'command', command: process.execPath, args: [bin, 'session-context'] };
  const settings = { hooks: { SessionStart: [{ hooks: [hook] }] } };
  const mcpServers = { thrift: { command: process.execPath, args: [bin] } };
  return ['--settings', JSON.stringify(settings), '--mcp-config', JSON.stringify({ mcpServers })];
}

async function measure({ file, ranges }) {
  const text = fs.readFileSync(path.join(data, 'files', file), 'utf8');
  const lines = text.split('\n').map(plain);
  const slimmed = createRepository(text, { slims: true });
  const core = new Set(slimmed.read('CLAUDE.md').split('\n').map(plain));
  const rules = linesIn(ranges, lines);
  const coreText = plain(slimmed.read('CLAUDE.md'));
  const kept = rules.filter((at) =>
    /\p{L}/u.test(lines[at]) ? core.has(lines[at]) : holds(coreText, lines, at),
  ).length;
  const result = { file, plan: slimmed.plan, rules: rules.length, kept, extra: {}, delivery: {} };
  if (isOffline) return result;

  const own = tasks.filter((task) => task.file === file && task.kind !== 'none');
  const { tokens: bare } = await runSession(createRepository(), own);
  const plugin = ['--plugin-dir', pluginFolder];
  for (const [name, repository, args] of [
    ['original', createRepository(text)],
    ['0.0.7', createRepository(text), peerArguments()],
    ['slim', slimmed, plugin],
    ['slim with cues', createRepository(withCues(file, text), { slims: true }), plugin],
  ]) {
    const { tokens, firsts } = await runSession(repository, own, args);
    result.extra[name] = Object.fromEntries(Object.keys(bare).map((when) => [when, tokens[when] - bare[when]]));
    if (repository.plan) result.delivery[name] = delivery(repository, own, lines, firsts);
  }
  return result;
}

function printTable(head, rows) {
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  table.push(...rows);
  console.log(table.toString());
}

const results = [];
for (const row of always.filter(({ file }) => names.length === 0 || names.some((name) => file.includes(name)))) {
  console.error(row.file);
  results.push(await measure(row));
}

const MOMENTS = isOffline ? [] : ['first', 'three', 'eight'];
printTable(
  ['File', 'Tokens', 'Core', 'Index', 'Always lines', ...MOMENTS.map((when) => `Change, ${when}`)],
  results.map(({ file, plan, kept, rules, extra }) => [
    file,
    ...[plan.fileTokens, plan.coreTokens, plan.indexTokens].map(count),
    `${kept}/${rules}`,
    ...MOMENTS.map((when) => percent(extra.slim[when] / extra.original[when] - 1)),
  ]),
);
const [kept, rules] = ['kept', 'rules'].map((field) => total(results, (result) => result[field]));
console.log(`The core keeps ${kept} of ${rules} always lines: ${percent(kept / rules)} (target 75%).`);

if (!isOffline) {
  const extra = (name, when) => total(results, (result) => result.extra[name][when]);
  printTable(
    ['Tokens above no file', 'First (target -50%)', 'Third task (-30%)', 'Eighth task (0%)'],
    Object.keys(results[0].extra).map((name) => [
      name,
      ...MOMENTS.map(
        (when) => `${count(extra(name, when))} (${percent(extra(name, when) / extra('original', when) - 1)})`,
      ),
    ]),
  );
  printTable(
    ['Needed lines', 'In the core', 'Core and push (aim 65%, 80%)', 'Others whose topic the index names'],
    Object.keys(results[0].delivery).map((name) => {
      const rows = results.flatMap((result) => result.delivery[name]);
      const shares = ['inCore', 'delivered'].map((field) => percent(mean(rows, (row) => row[field])));
      return [name, ...shares, `${total(rows, (row) => row.indexed)} of ${total(rows, (row) => row.missing)}`];
    }),
  );
  console.log('This measures what is delivered, not whether a task succeeds.');
}
