import fs from 'node:fs';
import path from 'node:path';
import { checkRepository } from '../../src/lib/check/check.js';
import { SlimFile } from '../../src/lib/slim/slim.js';
import { createSandbox, writeFiles } from '../support/sandbox.js';

export const rules = (count, subject = 'harbour') =>
  Array.from({ length: count }, (_, at) => `- The ${subject} keeps berth ${at} for boats of class ${at * 7}.`).join(
    '\n',
  );

const SECTIONS = [
  {
    name: 'migrations',
    text: 'Migrations are generated with `make migration`, and\nnever written by hand.',
    when: 'adding or changing a database migration',
    cues: 'schema, column, table, backfill',
    paths: ['db/**'],
    examples: ['add a column to the orders table', 'paint the fence'],
  },
  {
    name: 'branches',
    text: 'Never rewrite a shared branch, not even your own commits on it.',
    when: 'pushing or rebasing a branch',
    before: ['git push --force'],
  },
  { name: 'invoices', text: 'Invoices are rounded half to even, once for each total.', when: 'changing invoices' },
  { name: 'harbour', text: rules(110), when: 'assigning berths' },
];

export const WHOLE = [
  '# Shop\n\nRun the linter before you finish.\n',
  ...SECTIONS.map(({ name, text }) => `## On ${name}\n\n${text}\n`),
].join('\n');

export const PLAN = JSON.stringify({
  topics: SECTIONS.map(({ text, ...topic }) => {
    const from = WHOLE.split('\n').indexOf(`## On ${topic.name}`) + 1;
    return { ...topic, ranges: [[from, from + 1 + text.split('\n').length]] };
  }),
});

export function repository(files = {}) {
  const sandbox = createSandbox(files);
  const place = { cwd: sandbox.project, env: sandbox.env };
  const at = (name) => path.join(sandbox.project, name);
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  const write = (more) => writeFiles(sandbox.project, more);
  const check = (options = {}) => checkRepository({ ...place, ...options });
  return {
    ...sandbox,
    at,
    read,
    write,
    check,
    edit: (name, from, to) => write({ [name]: read(name).replace(from, to) }),
    slim: (name, options = {}) => new SlimFile(name, place).job({ plan: PLAN, ...options }).apply(),
    commit: () => sandbox.git(['add', '--all']) + sandbox.git(['commit', '--quiet', '--message', 'x']),
    /** Each finding as `kind path:line`. */
    found: (options = {}) => check(options).findings.map(({ kind, path, line }) => `${kind} ${path}:${line}`),
  };
}

export function slimmed(files = {}) {
  const repo = repository({ 'CLAUDE.md': WHOLE, 'db/schema.sql': '', 'src/app.ts': '' });
  repo.slim('CLAUDE.md');
  repo.write(files);
  return repo;
}
