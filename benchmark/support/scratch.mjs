import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const repositoryRoot = fileURLToPath(new URL('../..', import.meta.url));
export const thriftBin = path.join(repositoryRoot, 'bin', 'thrift.cjs');

/** A folder that is removed when the benchmark ends. */
export function scratchFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'thrift-bench-')));
  process.setMaxListeners(0).on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The whole environment of a measured process: nothing else is inherited. */
export function bareEnvironment(home) {
  return { PATH: path.dirname(process.execPath), HOME: home, USERPROFILE: home };
}

/** The evaluation data is other people's work, so it is read in place and never kept in this repository. */
export function evaluationFolder() {
  const folder = path.resolve(process.env.THRIFT_EVAL_DIR ?? path.join(repositoryRoot, '..', 'shared', 'eval'));
  if (fs.existsSync(folder)) return folder;
  console.error(`No evaluation data at ${folder}. Set THRIFT_EVAL_DIR; docs/benchmarks.md describes the layout.`);
  process.exit(1);
}
