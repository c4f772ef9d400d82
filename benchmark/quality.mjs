// Does recall deliver the lines a task needs? Thrift runs through its public library, with its framing inside the
// budget, beside thrift-memory 0.0.7 and MiniSearch. Needs a build and the evaluation data (THRIFT_EVAL_DIR).
import Table from 'cli-table3';
import * as library from '../dist/index.js';
import { readConversations, readInstructionSet } from './quality/data.mjs';
import { score } from './quality/score.mjs';
import { miniSearch, oldThrift, thrift } from './quality/systems.mjs';
import { evaluationFolder } from './support/scratch.mjs';

const folder = evaluationFolder();
const { plain, cued } = readInstructionSet(folder);
const systems = [thrift(library), await oldThrift(), miniSearch()];
const COLUMNS = {
  'Recall %': 'recallPercent',
  Tokens: 'tokens',
  'Irrelevant tokens': 'irrelevantTokens',
  'Over budget %': 'overBudgetPercent',
};

function report(title, method, cases, budgets) {
  if (cases.length === 0) return;
  const table = new Table({ head: ['', ...Object.keys(COLUMNS)], style: { head: [], border: [], compact: true } });
  for (const system of systems) {
    const results = score(system[method], cases, budgets);
    const cell = (field) =>
      results.map((result) =>
        Number.isNaN(result[field]) ? '-' : result[field].toFixed(field === 'recallPercent' ? 1 : 0),
      );
    table.push([system.name, ...Object.values(COLUMNS).map((field) => cell(field).join(' / '))]);
  }
  console.log(`${title}, at ${budgets.join(' / ')} tokens\n${table}\n`);
}

report('Instruction files', 'onFile', plain, [500, 1000, 2000]);
report('Instruction files with cues', 'onFile', cued, [500, 1000, 2000]);
report('LoCoMo evidence', 'onConversation', readConversations(folder), [500, 2000]);
