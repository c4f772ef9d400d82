// `node benchmark/audit.mjs [--runs N]`: the time of `thrift audit` beside thrift-memory 0.0.7's. Target: at most 2x.
//
// Both audit the same generated repositories, as new processes with an empty environment and a warm disk cache:
//   small  40 files, with a CLAUDE.md of about 5,000 tokens, an import, rules, skills and two other clients' files
//   large  the same, with 50,000 files in 5,000 folders, 50 .gitignore files and 50 nested instruction files
// No folder is deeper than the six levels that 0.0.7 reads, and none is ignored, so both walk the whole tree.
// The figures are medians of CPU time (user and system). Exits with 1 if the target is missed.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { ensureBuilt } from '../bin/dev/ready.mjs';
import { measureInTurn } from './support/measure.mjs';
import { installOldThrift } from './support/peers.mjs';
import { bareEnvironment, scratchFolder, thriftBin } from './support/scratch.mjs';

const TARGET_RATIO = 2;
const SUBJECTS = ['invoice', 'refund', 'session', 'migration', 'webhook', 'ledger', 'export', 'cache', 'queue'];
const VERBS = ['Validate', 'Log', 'Retry', 'Document', 'Review', 'Version', 'Measure'];

const range = (count) => Array.from({ length: count }, (_, at) => at);

function instructions(title, sections) {
  const rule = (section, at) => {
    const subject = SUBJECTS[(section + at) % SUBJECTS.length];
    const verb = VERBS[(section * 3 + at) % VERBS.length];
    return `- ${verb} each ${subject} of ${title} in \`src/file-${at}.ts\` before step ${section}.${at} runs.`;
  };
  const section = (at) => [`## Area ${at}`, '', ...range(10).map((line) => rule(at, line)), ''];
  return [`# ${title}`, '', ...range(sections).flatMap(section)].join('\n');
}

function* smallRepository() {
  yield ['.gitignore', 'node_modules/\n*.log\n/tmp\n'];
  yield ['CLAUDE.md', `${instructions('shop', 22)}\n<!-- a note -->\nSee @docs/style.md\n`];
  yield ['docs/style.md', instructions('style', 2)];
  yield ['AGENTS.md', instructions('agents', 6)];
  yield ['.claude/rules/api.md', `---\npaths:\n  - "src/**"\n---\n${instructions('api', 2)}`];
  yield ['.cursor/rules/base.mdc', `---\nalwaysApply: true\n---\n${instructions('base', 2)}`];
  for (const at of range(4))
    yield [`.claude/skills/skill-${at}/SKILL.md`, `---\ndescription: Does job ${at}.\n---\nSteps.`];
  for (const at of range(30)) yield [`src/file-${at}.ts`, ''];
}

function* largeRepository() {
  yield* smallRepository();
  for (const pack of range(50)) {
    yield [`packages/p${pack}/.gitignore`, 'out/\n*.tmp\n'];
    yield [`packages/p${pack}/${pack % 2 ? 'CLAUDE.md' : 'AGENTS.md'}`, instructions(`package ${pack}`, 2)];
    for (const at of range(1000)) yield [`packages/p${pack}/src/m${at % 10}/part${at % 100}/file-${at}.ts`, ''];
  }
}

function writeRepository(files, env) {
  const folder = scratchFolder();
  execFileSync('git', ['init', '--quiet'], { cwd: folder, env: { ...env, PATH: process.env.PATH } });
  for (const [name, text] of files) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

function measure(bins, cwd, env, runs) {
  const calls = bins.map((bin) => ({ args: [bin, 'audit'], cwd, env }));
  const results = measureInTurn(() => calls, { runs });
  if (!results.flatMap(({ outputs }) => outputs).every(({ stdout }) => stdout.includes('CLAUDE.md')))
    throw new Error('An audit found no CLAUDE.md.');
  return results;
}

ensureBuilt();
const runs = Number(parseArgs({ options: { runs: { type: 'string', default: '9' } } }).values.runs);
const oldBin = installOldThrift().bins['thrift-memory'];
const env = bareEnvironment(scratchFolder());

console.log('| Repository | Thrift | 0.0.7 | Ratio | Peak memory, Thrift / 0.0.7 |\n|---|--:|--:|--:|--:|');
for (const [name, files] of Object.entries({ '40 files': smallRepository(), '50,000 files': largeRepository() })) {
  const folder = writeRepository(files, env);
  const [ours, old] = measure([thriftBin, oldBin], folder, env, runs);
  const ratio = ours.cpuMs / old.cpuMs;
  const memory = `${ours.peakMb.toFixed(0)} / ${old.peakMb.toFixed(0)} MB`;
  console.log(
    `| ${name} | ${ours.cpuMs.toFixed(0)} ms | ${old.cpuMs.toFixed(0)} ms | ${ratio.toFixed(2)} | ${memory} |`,
  );
  if (ratio > TARGET_RATIO) process.exitCode = 1;
}
