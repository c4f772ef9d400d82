// Imports no package: it runs on a fresh clone, before anything is installed.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import launch from '../launch.cjs';

export const root = fileURLToPath(new URL('../..', import.meta.url));

const modifiedAt = (file) => fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function newestBelow(folder) {
  const names = fs.readdirSync(path.join(root, folder), { recursive: true });
  return Math.max(modifiedAt(folder), ...names.map((name) => modifiedAt(path.join(folder, name))));
}

/** Progress goes to stderr, so that `npm start -- ARGS` leaves stdout to the command. */
function runStep(label, args) {
  console.error(label);
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

export function ensureInstalled() {
  const { dependencies, devDependencies } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  const names = Object.keys({ ...dependencies, ...devDependencies });
  if (names.every((name) => modifiedAt(path.join('node_modules', name, 'package.json')) > 0)) return;
  if (!process.env.npm_execpath) {
    console.error('Dependencies are missing. Run "npm ci" first.');
    process.exit(1);
  }
  const flags = ['--include=dev', '--global=false', '--ignore-scripts', '--no-audit', '--no-fund'];
  runStep('Installing dependencies...', [process.env.npm_execpath, 'ci', ...flags]);
}

export function ensureBuilt() {
  if (launch.nodeFault) {
    console.error(launch.nodeFault);
    process.exit(1);
  }
  ensureInstalled();
  const changedAt = Math.max(newestBelow('src'), newestBelow(path.join('bin', 'dev')), modifiedAt('package.json'));
  if (modifiedAt(path.join('dist', '.built')) < changedAt)
    runStep('Building...', [path.join('bin', 'dev', 'build.mjs')]);
}
