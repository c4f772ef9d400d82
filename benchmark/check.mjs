// `node benchmark/check.mjs [--runs N]`: the time of `thrift check` beside `thrift audit`. Target: at most 3x.
//
// One generated repository: 50,000 committed files in 5,000 folders, and 100 instruction files of 2,100 tokens or so.
// The root's file and those of 19 packages are slimmed into 8 topics each, with cues, paths and commands, and 200 cases
// try them. Both commands are new processes with a warm disk cache. The figures are medians of CPU time (user and
// system), git's included. Exits with 1 if a target is missed.
//
// It also times check with ten times as many packages, and nested folders, each with a one-line file. Target: at most 10x.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { ensureBuilt } from '../bin/dev/ready.mjs';
import { measureInTurn } from './support/measure.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';

const TARGET_RATIO = 3;
const [PACKAGES, FILES_EACH, SLIMMED, CASES, RULES_EACH] = [99, 505, 20, 200, 11];
const SUBJECTS = ['invoice', 'refund', 'session', 'migration', 'webhook', 'ledger', 'export', 'queue'];
const VERBS = ['Validate', 'Log', 'Retry', 'Document', 'Review', 'Version', 'Measure'];

const range = (count) => Array.from({ length: count }, (_, at) => at);
const folders = ['.', ...range(PACKAGES).map((at) => `packages/p${at}`)];
const sourceOf = (at) => path.posix.join(folders[at], at % 2 ? 'AGENTS.md' : 'CLAUDE.md');
/** Each package has subjects of its own. */
const subjectOf = (folder, at) => `${SUBJECTS[at]}${folder}x`;
const ruleOf = (folder, at, line) =>
  `${VERBS[(at + line) % VERBS.length]} each ${subjectOf(folder, at)} in \`src/m${at}/part${at}/file-${at}.ts\` before step ${folder}.${line} runs.`;

function instructions(folder) {
  const section = (at) => [
    `## ${SUBJECTS[at]}`,
    '',
    ...range(RULES_EACH).map((line) => `- ${ruleOf(folder, at, line)}`),
    '',
  ];
  return [`# Package ${folder}`, '', ...range(SUBJECTS.length).flatMap(section)].join('\n');
}

const planOf = (folder) => ({
  topics: SUBJECTS.map((name, at) => ({
    name,
    when: `changing a ${subjectOf(folder, at)}`,
    cues: `${subjectOf(folder, at)}, broken, slow`,
    ranges: [[3 + at * (RULES_EACH + 3), 4 + at * (RULES_EACH + 3) + RULES_EACH]],
    paths: [`src/m${at}/**`, `**/file-${at}.ts`],
    before: [`make ${subjectOf(folder, at)}`],
  })),
});

function caseOf(number) {
  const [folder, at] = [number % SLIMMED, Math.floor(number / SLIMMED) % SUBJECTS.length];
  const subject = subjectOf(folder, at);
  const occasions = [
    { prompt: `fix the broken ${subject}` },
    { edit: `src/m${at}/new.ts` },
    { run: `cd src && make ${subject}` },
  ];
  return { ...occasions[number % 3], in: folders[folder], expect: ruleOf(folder, at, 0) };
}

function newRepository(env) {
  const cwd = scratchFolder();
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), text);
  };
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', '-c', 'gc.auto=0', ...args],
      { cwd, env },
    );
  git('init', '--quiet');
  return { cwd, write, git };
}

function printGrowth(env, runs) {
  const shapes = [
    ['packages', 200, (at) => (at === 0 ? 'CLAUDE.md' : `packages/p${at}/${at % 2 ? 'AGENTS.md' : 'CLAUDE.md'}`)],
    ['nested folders', 20, (at) => `${'d/'.repeat(at)}CLAUDE.md`],
  ];
  console.log('| Shape | CPU time | With ten times as many | Ratio |\n|---|--:|--:|--:|');
  for (const [shape, count, nameOf] of shapes) {
    const calls = [count, count * 10].map((size) => {
      const { cwd, write } = newRepository(env);
      for (const at of range(size)) write(nameOf(at), `Rule ${at}.\n`);
      return { args: [thriftBin, 'check'], cwd, env };
    });
    const [few, many] = measureInTurn(() => calls, { runs });
    if (!many.outputs.every(({ stdout }) => stdout.includes(`${(count * 10).toLocaleString('en')} folders`)))
      throw new Error('Not every folder was checked.');
    const ratio = many.cpuMs / few.cpuMs;
    console.log(
      `| ${count} ${shape} | ${few.cpuMs.toFixed(0)} ms | ${many.cpuMs.toFixed(0)} ms | ${ratio.toFixed(1)} |`,
    );
    if (ratio > 10) process.exitCode = 1;
  }
}

function writeRepository(env) {
  const { cwd, write, git } = newRepository(env);
  for (const at of range(folders.length)) write(sourceOf(at), instructions(at));
  // Slim keeps only the globs that match a file.
  for (const folder of folders)
    for (const at of range(FILES_EACH)) write(`${folder}/src/m${at % 10}/part${at % 40}/file-${at}.ts`, '');
  for (const at of range(SLIMMED)) {
    const input = JSON.stringify(planOf(at));
    execFileSync(process.execPath, [thriftBin, 'slim', sourceOf(at), '--plan', '-', '--apply'], {
      cwd,
      env,
      input,
      stdio: 'pipe',
    });
  }
  write('.thrift/cases.yaml', stringify(range(CASES).map(caseOf)));
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Everything');
  return cwd;
}

ensureBuilt();
const runs = Number(parseArgs({ options: { runs: { type: 'string', default: '5' } } }).values.runs);
const env = { ...bareEnvironment(scratchFolder()), PATH: process.env.PATH };
printGrowth(env, runs);
const cwd = writeRepository(env);
const checks = ['check --max-tokens 9000', 'check --max-tokens 9000 --base HEAD'];
const calls = ['audit', ...checks].map((command) => ({ args: [thriftBin, ...command.split(' ')], cwd, env }));
const [audit, ...results] = measureInTurn(() => calls, { runs });

console.log('\n| Command | CPU time | Beside audit | Peak memory |\n|---|--:|--:|--:|');
const print = (command, { cpuMs, peakMb }) =>
  console.log(
    `| \`thrift ${command}\` | ${cpuMs.toFixed(0)} ms | ${(cpuMs / audit.cpuMs).toFixed(2)} | ${peakMb.toFixed(0)} MB |`,
  );
print('audit', audit);
for (const [at, result] of results.entries()) {
  if (!result.outputs.every(({ stdout }) => stdout.includes(`${CASES} of ${CASES} cases passed`)))
    throw new Error('Not every case was run.');
  print(checks[at], result);
  if (result.cpuMs > TARGET_RATIO * audit.cpuMs) process.exitCode = 1;
}
