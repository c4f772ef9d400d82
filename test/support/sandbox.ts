import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { outcomeOf, runCommand } from './processes.js';

export const repositoryRoot = fileURLToPath(new URL('../..', import.meta.url));
export const thriftBin = path.join(repositoryRoot, 'bin', 'thrift.cjs');
const CLOCK = fileURLToPath(new URL('clock.cjs', import.meta.url));
export const fixturePath = (...parts) => path.join(repositoryRoot, 'test', 'fixtures', ...parts);

export const hookNames = fs
  .readdirSync(path.join(repositoryRoot, 'src', 'lib', 'hooks', 'entries'))
  .map((file) => path.parse(file).name);

/** Its name has a space, so that every test also tries such a path. */
export function scratchFolder() {
  return fs.realpathSync(fs.mkdtempSync(path.join(process.env.THRIFT_TEST_SCRATCH ?? os.tmpdir(), 'a case-')));
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries<string | Buffer>(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

/** Makes `import 'thrift-memory'` work in a folder. */
export function linkPackageInto(folder) {
  fs.mkdirSync(path.join(folder, 'node_modules'));
  fs.symlinkSync(repositoryRoot, path.join(folder, 'node_modules', 'thrift-memory'), 'junction');
}

export function readJsonLines(file) {
  const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Hooks give up indexing at a deadline, which a busy machine would make them miss. */
const clockFor = ([command]) => (hookNames.includes(command) ? ['--require', CLOCK] : []);

/** All that git needs, without the cost of starting it for each test. */
const EMPTY_REPOSITORY = { '.git/HEAD': 'ref: refs/heads/master\n', '.git/objects/.keep': '', '.git/refs/.keep': '' };

/** A scratch home and a git project holding `files`, with the built CLI to run in them. */
export function createSandbox(files = {}) {
  const root = scratchFolder();
  const home = path.join(root, 'home');
  const project = path.join(root, 'project');
  for (const folder of [home, project]) fs.mkdirSync(folder);
  const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, HOME: home, USERPROFILE: home };
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  const git = (args, cwd = project) =>
    execFileSync('git', [...identity, ...args], { cwd, env, stdio: 'pipe' }).toString();
  writeFiles(project, EMPTY_REPOSITORY);
  writeFiles(project, files);

  const start = (args, options: { cwd?: string; env?: object; bin?: string } = {}) =>
    spawn(process.execPath, [...clockFor(args), options.bin ?? thriftBin, ...args], {
      cwd: options.cwd ?? project,
      env: { ...env, ...options.env },
    });

  /** Naming a `bin`, even `thriftBin`, makes sure of a fresh process. */
  const run = (args, options: { cwd?: string; env?: object; bin?: string; input?: string | Buffer } = {}) => {
    const { bin, cwd = project, input } = options;
    if (bin) return outcomeOf(start(args, options), input);
    return runCommand({ args, cwd, env: { ...env, ...options.env }, input }, () => start(args, options));
  };

  /** Runs a command that must succeed, and returns its `--json` output. */
  const json = async (args, options = {}) => {
    const { code, stdout, stderr } = await run([...args, '--json'], options);
    if (code !== 0) throw new Error(`thrift ${args.join(' ')} exited ${code}: ${stderr}`);
    return JSON.parse(stdout);
  };

  const thriftHome = path.join(home, '.thrift');
  return {
    root,
    home,
    project,
    env,
    thriftHome,
    storePath: path.join(thriftHome, 'memories.jsonl'),
    meterPath: path.join(thriftHome, 'meter.jsonl'),
    controlPath: path.join(thriftHome, 'control.json'),
    git,
    start,
    run,
    json,
  };
}
