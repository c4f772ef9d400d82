// The remote, reached through the user's git and a bare repository of Thrift's own. Each sync adds numbered files
// to one branch, on top of its newest commit, so git never has anything to merge.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { errorCode, errorMessage, ThriftError } from '../../base/errors.js';
import type { Environment } from '../../base/values.js';

const BRANCH = 'refs/heads/thrift-sync';
const FETCHED = 'refs/fetched';
const OUTGOING = 'refs/outgoing';
const FILE_NAME = /^changes\/\d+\/(\d+)\.jsonl$/;

/** Set when Thrift is called from a git hook or alias, and meant for another repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH|\w*OBJECT_DIRECTOR\w+)$/;

/** How git's fetch and push say that the two repositories name their objects by different hashes. */
const WRONG_HASH = /mismatched algorithms|does not support this repository's hash algorithm|unexpected capabilities/;

export interface ChangeFile {
  number: number;
  name: string;
  blob: string;
}

export const withoutCredentials = (text: string): string => text.replace(/(https?:\/\/)[^\s/]*@/gi, '$1');

/** A thousand to a folder, so that a commit's trees stay small. */
function fileName(number: number): string {
  const digits = String(number).padStart(7, '0');
  return `changes/${digits.slice(0, -3)}/${digits}.jsonl`;
}

const dataBlock = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

export class Remote {
  private readonly env: Environment;

  constructor(
    private readonly url: string,
    private readonly gitFolder: string,
    env: Environment,
  ) {
    const inherited = Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
    // In English, since one of git's refusals is recognised by its words.
    this.env = { ...Object.fromEntries(inherited), LANGUAGE: 'en' };
  }

  /** The caller holds the sync's lock, so any lock of git's was left by a killed process. */
  prepare(): void {
    for (const name of [FETCHED, OUTGOING, 'packed-refs', 'config', 'HEAD']) {
      fs.rmSync(path.join(this.gitFolder, `${name}.lock`), { force: true });
    }
    if (!fs.existsSync(path.join(this.gitFolder, 'objects'))) this.create();
  }

  /** Starts afresh with the other of SHA-1 and SHA-256, if that is why git refused. An empty remote shows it only then. */
  changeHashAfter({ message }: Pick<Error, 'message'>): boolean {
    if (!WRONG_HASH.test(message)) return false;
    const used = this.local(['rev-parse', '--show-object-format']).toString().trim();
    fs.rmSync(this.gitFolder, { recursive: true });
    this.create(`--object-format=${used === 'sha1' ? 'sha256' : 'sha1'}`);
    return true;
  }

  /** The remote's newest commit, or undefined before the first sync. */
  fetch(): string | undefined {
    // A pattern, because git takes a named branch that is missing for an error.
    const args = ['fetch', '--quiet', '--prune', '--no-tags', '--', this.url, `+${BRANCH}*:${FETCHED}*`];
    let { fault } = this.git(args);
    if (fault !== undefined && this.changeHashAfter({ message: fault })) fault = this.git(args).fault;
    if (fault !== undefined) {
      const advice = 'Nothing was lost. Check the address, your connection and your access, then sync again.';
      throw this.failure('sync_unreachable', `Cannot fetch from ${this.url}. ${advice}`, fault);
    }
    return this.local(['for-each-ref', '--format=%(objectname)', FETCHED]).toString().trim() || undefined;
  }

  isAncestor(commit: string, head: string | undefined): boolean {
    if (head === undefined || commit === head) return commit === head;
    return this.git(['merge-base', '--is-ancestor', commit, head]).fault === undefined;
  }

  /** The files added since a commit, in order. Undefined if the history or a file in it was rewritten. */
  filesSince(commit: string | undefined, head: string | undefined): ChangeFile[] | undefined {
    if (commit === head) return [];
    if (head === undefined || (commit !== undefined && !this.isAncestor(commit, head))) return undefined;
    const from = commit ?? this.local(['hash-object', '-t', 'tree', '--stdin']).toString().trim();
    const files: ChangeFile[] = [];
    for (const line of this.local(['diff-tree', '-r', '--no-renames', from, head]).toString().split('\n')) {
      const [, , , blob = '', status, name = ''] = line.split(/\s/);
      const number = FILE_NAME.exec(name)?.[1];
      if (number === undefined) continue;
      if (status !== 'A') return undefined;
      files.push({ number: Number(number), name, blob });
    }
    return files.sort((a, b) => a.number - b.number);
  }

  read(files: readonly ChangeFile[]): Buffer[] {
    const output = this.local(['cat-file', '--batch=%(objectsize)'], files.map(({ blob }) => `${blob}\n`).join(''));
    let end = -1;
    return files.map(({ name }) => {
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + Number(output.toString('latin1', end + 1, start));
      if (Number.isNaN(end)) throw this.damaged(`${name} is missing`);
      return output.subarray(start, end);
    });
  }

  commit(parent: string | undefined, firstNumber: number, contents: readonly string[], message: string): string {
    const script = [
      `commit ${OUTGOING}\nmark :1\ncommitter Thrift <thrift@localhost> now\n${dataBlock(message)}`,
      parent ? `from ${parent}\n` : '',
      ...contents.map((content, at) => `M 100644 inline ${fileName(firstNumber + at)}\n${dataBlock(content)}`),
      '\nget-mark :1\ndone\n',
    ];
    const options = ['--quiet', '--force', '--done', '--date-format=now'];
    return this.local(['fast-import', ...options], script.join(''))
      .toString()
      .trim();
  }

  /** The refusal, if there is one. It may only mean that another machine came first. */
  push(commit: string): ThriftError | undefined {
    const { fault } = this.git(['push', '--quiet', '--no-follow-tags', '--', this.url, `${commit}:${BRANCH}`]);
    if (fault === undefined) return undefined;
    const advice =
      'They are still here. Fix what git names below, then sync again. Thrift pushes to the branch thrift-sync.';
    return this.failure('sync_refused', `${this.url} did not take your changes. ${advice}`, fault);
  }

  private create(...options: string[]): void {
    this.local(['init', '--bare', '--quiet', '--template=', ...options]);
  }

  private git(args: readonly string[], input = ''): { output: Buffer; fault?: string } {
    // Hooks that are set for all of the user's repositories expect a work tree, which this one does not have.
    const hooks = `core.hooksPath=${path.join(this.gitFolder, 'hooks')}`;
    const settings = ['-c', 'gc.autoDetach=false', '-c', 'maintenance.autoDetach=false', '-c', hooks];
    const { error, status, signal, stdout, stderr } = spawnSync(
      'git',
      [`--git-dir=${this.gitFolder}`, ...settings, ...args],
      // Not the user's folder, where Windows would look for git first.
      { cwd: path.dirname(this.gitFolder), env: this.env, input, maxBuffer: Number.POSITIVE_INFINITY },
    );
    if (errorCode(error) === 'ENOENT') {
      throw new ThriftError('git_missing', 'Sync needs git, which is not on the PATH. Install it, then sync again.');
    }
    if (status === 0) return { output: stdout };
    return { output: stdout, fault: stderr?.toString().trim() || errorMessage(error ?? signal ?? `exit ${status}`) };
  }

  private local(args: readonly string[], input?: string): Buffer {
    const { output, fault } = this.git(args, input);
    if (fault !== undefined) throw this.damaged(fault);
    return output;
  }

  private damaged(fault: string): ThriftError {
    const advice = 'Check the free space, or delete that folder: the next sync makes it again.';
    return this.failure('sync_failed', `Git failed in ${this.gitFolder}. ${advice}`, fault);
  }

  private failure(code: string, message: string, fault: string): ThriftError {
    return new ThriftError(code, withoutCredentials(`${message}\nGit said: ${fault}`));
  }
}
