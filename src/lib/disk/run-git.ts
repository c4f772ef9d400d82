// Asks git about a repository. An unpacked archive brings its own .git/config, which can name programs to run.
import { spawnSync } from 'node:child_process';
import { ThriftError } from '../base/errors.js';
import { packageRoot } from '../base/package.js';
import type { Environment } from '../base/values.js';

/** Runs one of git's commands that only read, and returns what it printed. Throws `git_failed` unless it exits 0. */
export type Git = (args: readonly string[], input?: string) => Buffer;

const NO_PROGRAMS = ['-c', 'core.fsmonitor=false', '-c', 'log.showSignature=false'];
/** A partial clone would fetch what it lacks, through a transport that its config chooses. */
const NO_FETCHING = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
/** These compare files with the index, for which git passes them through their filters. */
const READS_FILES = /^(--modified|status|diff.*)$/;

/** The records of a listing made with `-z`. */
export const recordsOf = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);

export function gitIn(root: string, env: Environment): Git {
  const git: Git = (args, input) => {
    const filters = args.some((arg) => READS_FILES.test(arg)) ? withoutFilters(git) : [];
    const { status, stdout, stderr, error } = spawnSync('git', ['-C', root, ...NO_PROGRAMS, ...filters, ...args], {
      // Windows looks for a program in the working folder first, so that must not be the project.
      cwd: packageRoot(),
      env: { ...env, ...NO_FETCHING, GIT_OPTIONAL_LOCKS: '0', THRIFT_NO_FILTER: '' },
      input,
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    if (status === 0) return stdout;
    const cause = error ? `${error.message}. Put git on your PATH.` : stderr.toString().trim();
    throw new ThriftError('git_failed', `Cannot run git ${args[0]} in ${root}: ${cause}`);
  };
  return git;
}

/** Unlike `-c`, this option takes a key with `=` in it, as a filter's name may have. */
function withoutFilters(git: Git): string[] {
  const keys = recordsOf(git(['config', '--list', '--name-only', '-z']));
  return keys.filter((key) => key.startsWith('filter.')).map((key) => `--config-env=${key}=THRIFT_NO_FILTER`);
}

/** Undefined where git says no, is not installed, or finds no repository. */
export function askGit(root: string, env: Environment, args: readonly string[]): Buffer | undefined {
  try {
    return gitIn(root, env)(args);
  } catch {
    return undefined;
  }
}
