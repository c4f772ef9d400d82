// What the prompt hook delivers unasked: `node benchmark/delivery.mjs [SET] [--plans DIR] [--check]`.
//
// Each evaluation file is slimmed, and its tasks go to the real hook, as Claude Code's plugin calls it: once each in a
// fresh context, and then all in one. A line counts if it is in the core or in the hook's text. No file is opened and
// no command is run, so `paths` and `before` add nothing here. The saving is for an agent that then opens each topic
// which holds a line that it still lacks, and counts the index, the standing cost, labels and comments.
// slim-reading.mjs says what a SET is, and how to get plans.
// With --check, it exits 1 if a figure is worse than its floor.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { createRepository, labelledFiles, plansIn, topicOf } from './support/instructions.mjs';
import { connect } from './support/prompt-hook.mjs';
import { mean, percent, printTable, total } from './support/table.mjs';

const options = { plans: { type: 'string' }, check: { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const files = labelledFiles(positionals[0]);
const plans = values.plans ?? plansIn(positionals[0]);

const FLOORS = {
  'By the rules': { fresh: 0.72, together: 0.67, saving: 0.35 },
  'By the rules, with cues': { fresh: 0.85, together: 0.71, saving: 0.33 },
  'By a plan': { fresh: 0.64, together: 0.56, saving: 0.5 },
};
const MAX_UNRELATED_TOKENS = 100;

/** The same file with a `thrift:cues` comment below each heading, and its tasks' lines counted anew. */
function withCues({ text, cues, tasks, ...file }) {
  const cuesAt = new Map(cues.filter((row) => row.cues).map((row) => [row.line, `<!-- thrift:cues ${row.cues} -->`]));
  const moved = (line) => line + [...cuesAt.keys()].filter((heading) => heading < line).length;
  const lines = text.split('\n').flatMap((line, at) => (cuesAt.has(at + 1) ? [line, cuesAt.get(at + 1)] : line));
  return { ...file, text: lines.join('\n'), tasks: tasks.map((task) => ({ ...task, needed: task.needed.map(moved) })) };
}

/** Slim rewrites the target of a relative link. */
const unlinked = (text) => text.replace(/\]\([^)]*\)/g, ']');

async function measure({ text, tasks }, fileTokens, planFile) {
  const repository = createRepository(text);
  const report = repository.slim(planFile);
  const { push, close } = await connect(repository);
  const lines = text.split('\n');
  const lacking = (needed, pushed) =>
    needed.filter((line) => topicOf(report, line) && !unlinked(pushed).includes(unlinked(lines[line - 1].trim())));
  const core = repository.read('CLAUDE.md').replace(/^<!-- thrift:cues .*\n/gm, '');
  const startTokens = countTokens(core) + report.standingTokens;

  const [rows, unrelated, longSession] = [[], [], randomUUID()];
  let held = '';
  for (const { task, needed } of tasks) {
    const pushed = await push(task, randomUUID());
    if (needed.length === 0) {
      unrelated.push(countTokens(pushed));
      continue;
    }
    held += await push(task, longSession);
    const topicsFor = (some) => [...new Set(lacking(needed, some).map((line) => topicOf(report, line)))];
    const openedTokens = total(topicsFor(pushed), (topic) => countTokens(repository.read(topic.path)));
    rows.push({
      fresh: 1 - lacking(needed, pushed).length / needed.length,
      together: 1 - lacking(needed, held).length / needed.length,
      named:
        1 - lacking(needed, held).filter((line) => !held.includes(topicOf(report, line).path)).length / needed.length,
      pushedTokens: countTokens(pushed),
      tokens: startTokens + countTokens(pushed) + openedTokens,
      fileTokens,
    });
  }
  await close();
  // The bound is on what a slim gives back, so it says nothing of a file that was declined.
  return { rows, unrelated, lastShare: report.declined ? 0 : (startTokens + countTokens(held)) / fileTokens };
}

const WAYS = {
  'By the rules': (file) => measure(file, countTokens(file.text)),
  ...(files.some(({ cues }) => cues.length > 0) && {
    'By the rules, with cues': (file) => measure(withCues(file), countTokens(file.text)),
  }),
  ...(plans && {
    'By a plan': (file) => measure(file, countTokens(file.text), path.join(plans, `${file.name}.json`)),
  }),
};

const [table, failures] = [[], []];
for (const [way, run] of Object.entries(WAYS)) {
  const results = [];
  for (const file of files) results.push(await run(file));
  const rows = results.flatMap((result) => result.rows);
  const meanOf = (field) => mean(rows, (row) => row[field]);
  const figures = {
    fresh: meanOf('fresh'),
    together: meanOf('together'),
    saving: 1 - meanOf('tokens') / meanOf('fileTokens'),
  };
  const unrelated = results.flatMap((result) => result.unrelated);
  const worstShare = Math.max(...results.map(({ lastShare }) => lastShare));
  table.push([
    way,
    ...[figures.fresh, figures.together, meanOf('named'), figures.saving].map(percent),
    Math.round(meanOf('pushedTokens')),
    `${Math.round(mean(unrelated, Number))} / ${Math.max(...unrelated)}`,
    percent(worstShare),
  ]);
  for (const [name, floor] of Object.entries(FLOORS[way]))
    if (figures[name] < floor) failures.push(`${way}: ${name} is ${percent(figures[name])}, below ${percent(floor)}.`);
  if (Math.max(...unrelated) > MAX_UNRELATED_TOKENS) failures.push(`${way}: an unrelated prompt got too much.`);
  if (worstShare > 1) failures.push(`${way}: a context cost more than the whole file.`);
}
printTable(
  ['', 'Fresh', 'Eight in one', 'Or named', 'Saving', 'Pushed', 'Unrelated, mean / most', 'Worst context of the file'],
  table,
);
if (values.check && failures.length > 0) {
  console.error(failures.join('\n'));
  process.exitCode = 1;
}
