import { spawnSync } from 'node:child_process';
import { ThriftError } from '../../base/errors.js';
import { packageRoot } from '../../base/package.js';
import type { Environment } from '../../base/values.js';

/** Runs one of git's commands that only read, and returns what it printed. */
export type Git = (args: readonly string[], input?: string) => Buffer;

export function gitIn(root: string, env: Environment): Git {
  return (args, input) => {
    // Windows looks for a program in the working folder first, so that must not be the project.
    const options = { cwd: packageRoot(), env, input, maxBuffer: Number.POSITIVE_INFINITY };
    const { status, stdout, stderr, error } = spawnSync(
      'git',
      ['-C', root, '-c', 'core.fsmonitor=false', ...args],
      options,
    );
    if (status === 0) return stdout;
    const cause = error ? `${error.message}. Put git on your PATH.` : stderr.toString().trim();
    throw new ThriftError('git_failed', `Cannot run git ${args[0]} in ${root}: ${cause}`);
  };
}

/** The records of a listing made with `-z`. */
export const recordsOf = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);
