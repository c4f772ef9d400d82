// Checks the receipts without outside data: recalls for a few invented tasks from the command line, recounts what was
// printed with gpt-tokenizer itself, and compares that with each receipt and with the panel's totals.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import Table from 'cli-table3';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';

const fixture = (name) => new URL(`fixtures/${name}`, import.meta.url);
const rowsOf = (name) =>
  fs
    .readFileSync(fixture(name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const home = scratchFolder();
fs.mkdirSync(path.join(home, '.thrift'));
fs.copyFileSync(fixture('memories.jsonl'), path.join(home, '.thrift', 'memories.jsonl'));
const thrift = (...args) =>
  JSON.parse(execFileSync(process.execPath, [thriftBin, ...args, '--json'], { cwd: home, env: bareEnvironment(home) }));

const records = rowsOf('memories.jsonl').map(({ record }) => record);
const table = new Table({
  head: ['Task', 'Budget', 'Injected', 'Baseline', 'Saved', 'Needed'],
  style: { head: [], border: [], compact: true },
});
const faults = [];
const totals = { injectedTokens: 0, baselineTokens: 0 };

for (const { agentId, task, tokenBudget, needs } of rowsOf('tasks.jsonl')) {
  const receipt = thrift('recall', task, `--budget=${tokenBudget}`, `--agent-id=${agentId}`);
  const inScope = records.filter((record) => record.scope === 'org' || record.agentId === agentId);
  const recounted = {
    injectedTokens: countTokens(receipt.text),
    baselineTokens: inScope.reduce((total, { text }) => total + countTokens(text), 0),
  };
  for (const [field, count] of Object.entries(recounted)) {
    totals[field] += count;
    if (receipt[field] !== count)
      faults.push(`"${task}": ${field} is ${receipt[field]}, but the recount gives ${count}.`);
  }
  if (recounted.injectedTokens > tokenBudget) faults.push(`"${task}" went over its budget.`);
  const found = needs.filter((id) => receipt.memories.some((memory) => memory.id === id));
  table.push([
    task,
    tokenBudget,
    receipt.injectedTokens,
    receipt.baselineTokens,
    receipt.savedTokens,
    `${found.length} of ${needs.length}`,
  ]);
}

const summary = thrift('panel', 'summary');
for (const [field, count] of Object.entries(totals)) {
  if (summary[field] !== count)
    faults.push(`The panel's ${field} is ${summary[field]}, but the receipts add up to ${count}.`);
}
console.log(table.toString());
console.log(
  `Injected ${summary.injectedTokens} of ${summary.baselineTokens} tokens in scope: ${(100 * summary.savingsRatio).toFixed(1)}% less than loading everything.`,
);
console.log(faults.length === 0 ? 'Every receipt matches the recount.' : faults.join('\n'));
process.exitCode = faults.length === 0 ? 0 : 1;
