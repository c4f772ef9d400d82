// What slimming saves once the agent has read what it needs:
// `node benchmark/slim-reading.mjs [SET] [--with-model DIR] [--totals]`.
//
// SET is a folder with the layout of the evaluation's `instructions`, and perhaps with plans as plans/NAME.json.
// --totals leaves out the rows for single files, so that a set can stay unseen.
//
// The cost of a task is the core with its index, and each opened topic, as they are on disk: comments count, though
// Claude Code does not send them. The ideal agent opens exactly the topics that hold a task's needed lines.
//
// Plans and a model's choices stay outside the repository, in DIR. Each run writes the questions whose answers are
// missing there; give each to a model that has seen nothing else, and save its answer as NAME.json beside NAME.txt.
//   DIR/plans            the brief for each file
//   DIR/choices-rules    the core by the rules, and the tasks
//   DIR/choices-plan     the core by the plan, and the tasks
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { createRepository, labelledFiles, plansIn, topicOf } from './support/instructions.mjs';
import { mean, percent, printTable, total } from './support/table.mjs';

const options = { 'with-model': { type: 'string' }, totals: { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const answers = values['with-model'];
const plans = plansIn(positionals[0]);

/** The path of the answer, or undefined once the question is written. */
function answerTo(kind, name, question) {
  const stem = path.join(answers, kind, name);
  if (fs.existsSync(`${stem}.json`)) return `${stem}.json`;
  fs.mkdirSync(path.dirname(stem), { recursive: true });
  fs.writeFileSync(`${stem}.txt`, question());
  console.error(`Waiting for an answer to ${stem}.txt`);
}

const choiceQuestion = (core, tasks) => `You are a coding agent, and this is your repository's instruction file:

<file>
${core}</file>

Below are separate tasks, each the start of a fresh session. For each, say which of the listed topic files you would open before or while doing it, as you really would. Answer with JSON only, such as {"1": ["a.md"], "2": []}.

${tasks.map(({ task }, at) => `${at + 1}. ${task}`).join('\n')}
`;

function measure(file, way) {
  const repository = createRepository(file.text);
  const findPlan = () =>
    plans
      ? path.join(plans, `${file.name}.json`)
      : answerTo('plans', file.name, () => repository.thrift('slim', '--brief'));
  const planFile = way === 'plan' && findPlan();
  if (way === 'plan' && !planFile) return undefined;
  const report = repository.slim(planFile);
  const core = repository.read('CLAUDE.md');
  const tasks = file.tasks.filter(({ needed }) => needed.length > 0);

  const outcome = (openedFor) => {
    const rows = tasks.map((task, at) => {
      const opened = openedFor(task, at);
      const seen = task.needed.filter((line) => [undefined, ...opened].includes(topicOf(report, line)));
      const readTokens = total(opened, (topic) => countTokens(repository.read(topic.path)));
      return { tokens: countTokens(core) + readTokens, readTokens, seen: seen.length / task.needed.length };
    });
    const [tokens, readTokens, seen] = ['tokens', 'readTokens', 'seen'].map((field) => mean(rows, (row) => row[field]));
    return { tokens, readTokens, seen, losses: rows.filter((row) => row.tokens > countTokens(file.text)).length };
  };
  const choicesFile = answers && answerTo(`choices-${way}`, file.name, () => choiceQuestion(core, tasks));
  const choices = choicesFile && JSON.parse(fs.readFileSync(choicesFile, 'utf8'));
  return {
    name: file.name,
    report,
    fileTokens: countTokens(file.text),
    start: { tokens: countTokens(core) },
    always: file.always.length,
    kept: file.always.filter((line) => !topicOf(report, line)).length,
    ideal: outcome(({ needed }) =>
      report.topics.filter((topic) => needed.some((line) => topicOf(report, line) === topic)),
    ),
    model:
      choices &&
      outcome((_, at) => report.topics.filter((topic) => choices[at + 1].includes(path.basename(topic.path)))),
  };
}

const TARGETS = {
  rules: '40% saved, 85% of always lines, no divisible topic over about 800 tokens',
  plan: '55% and 93%; with a model, 50% and 92% of needed lines',
};
for (const way of answers || plans ? ['rules', 'plan'] : ['rules']) {
  const results = labelledFiles(positionals[0]).map((file) => measure(file, way));
  if (results.includes(undefined)) continue;
  const hasModel = results.every(({ model }) => model);
  const row = (name, some) => {
    const sum = (amountOf) => total(some, amountOf);
    const saved = (agent) => percent(1 - sum((one) => one[agent].tokens) / sum((one) => one.fileTokens));
    const byModel = () => [
      saved('model'),
      percent(mean(some, (one) => one.model.seen)),
      sum((one) => one.model.losses),
      `${Math.round(mean(some, (one) => one.model.readTokens))} / ${Math.round(mean(some, (one) => one.report.readingTokens))}`,
    ];
    const keptIn = (files) => `${total(files, (one) => one.kept)}/${total(files, (one) => one.always)}`;
    const slimmed = some.filter(({ report }) => !report.declined);
    const divisible = slimmed.flatMap(({ report }) => report.topics).filter(({ headings }) => headings.length > 1);
    return [
      name,
      sum((one) => one.fileTokens),
      some.length - slimmed.length,
      saved('start'),
      saved('ideal'),
      keptIn(some),
      keptIn(slimmed),
      Math.max(0, ...divisible.map(({ tokens }) => tokens)),
      ...(hasModel ? byModel() : []),
    ];
  };
  console.log(`By the ${way} (targets: ${TARGETS[way]})`);
  printTable(
    [
      'File',
      'Tokens',
      'Declined',
      'At start',
      'After reading',
      'Always lines',
      'Of slimmed files',
      'Largest divisible topic',
      ...(hasModel ? ['By a model', 'Needed lines', 'Tasks at a loss', 'Read / estimate'] : []),
    ],
    [...(values.totals ? [] : results).map((one) => row(one.name, [one])), row('All', results)],
  );
}
