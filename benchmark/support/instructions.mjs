// The labelled instruction files, each as the CLAUDE.md of a scratch repository.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { evaluationFolder, scratchFolder, thriftBin } from './scratch.mjs';

/**
 * Each with its `tasks`, its `cues` and the numbers of its `always` lines. A task's `needed` are line numbers too.
 * @param data a folder with the layout of the evaluation's `instructions`.
 */
export function labelledFiles(data = path.join(evaluationFolder(), 'instructions')) {
  const readRows = (name) => (fs.readFileSync(path.join(data, name), 'utf8').match(/^\S.*/gm) ?? []).map(JSON.parse);
  const [tasks, always, cues] = ['tasks.jsonl', 'always.jsonl', 'cues.jsonl'].map(readRows);
  return always.map(({ file, ranges }) => {
    const text = fs.readFileSync(path.join(data, 'files', file), 'utf8');
    const numbersIn = (some) =>
      text
        .split('\n')
        .flatMap((line, at) => (line.trim() && some.some(({ from, to }) => from <= at + 1 && at < to) ? at + 1 : []));
    return {
      name: path.parse(file).name,
      text,
      always: numbersIn(ranges),
      cues: cues.filter((row) => row.file === file),
      tasks: tasks.filter((row) => row.file === file).map((row) => ({ ...row, needed: numbersIn(row.needed) })),
    };
  });
}

/** The folder of plans that came with a set of labelled files, if there is one. */
export const plansIn = (data) =>
  data && fs.existsSync(path.join(data, 'plans')) ? path.join(data, 'plans') : undefined;

export function createRepository(text) {
  const root = scratchFolder();
  const [home, project] = ['home', 'project'].map((name) => path.join(root, name));
  for (const folder of [home, project]) fs.mkdirSync(folder);
  const options = { cwd: project, env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home }, encoding: 'utf8' };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=x', '-c', 'user.email=x@example.invalid', ...args], options);
  const thrift = (...args) => execFileSync(process.execPath, [thriftBin, ...args], options);
  git('init', '--quiet', '--initial-branch=main');
  if (text) fs.writeFileSync(path.join(project, 'CLAUDE.md'), text);
  return {
    home,
    project,
    thrift,
    read: (file) => fs.readFileSync(path.join(project, file), 'utf8'),
    /** By the rules, or by the plan in that file. A file that slim declines stays whole, and has no topics. */
    slim(planFile) {
      const flags = ['slim', '--json', ...(planFile ? ['--plan', path.resolve(planFile)] : [])];
      const shown = JSON.parse(thrift(...flags));
      return shown.declined ? { ...shown, topics: [] } : JSON.parse(thrift(...flags, '--apply'));
    },
    commit() {
      git('add', '.');
      git('commit', '--quiet', '--allow-empty', '-m', 'Start');
    },
  };
}

/** The topic of a slim's report that holds a line of the whole file. Undefined for the core. */
export const topicOf = ({ topics }, line) =>
  topics.find(({ ranges }) => ranges.some(([from, to]) => from <= line && line <= to));
