// A commit's files, straight from git's objects.
import { ThriftError } from '../../base/errors.js';
import { type Git, recordsOf } from '../../disk/run-git.js';
import { decodeText } from '../../text/encoding.js';
import { isTopic } from '../../topics/reach.js';
import { servedBy } from './folders.js';
import { Snapshot } from './snapshot.js';

const LINK_MODE = '120000';

function resolveCommit(git: Git, ref: string): string {
  try {
    return git(['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])
      .toString()
      .trim();
  } catch {
    throw new ThriftError(
      'unknown_base',
      `--base ${ref} is no commit in this clone. Check the name, or fetch it: a shallow clone in CI has only one commit.`,
    );
  }
}

/** Git answers each id with a line that ends in the size, then the bytes and a line end. */
function readBlobs(git: Git, ids: readonly string[], blobs: Map<string, Buffer>): void {
  const output = git(['cat-file', '--batch'], ids.map((id) => `${id}\n`).join(''));
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new ThriftError('git_failed', `This clone lacks the object ${id}. Fetch it again.`);
    blobs.set(id, output.subarray(start, start + size));
    at = start + size + 1;
  }
}

export function commitSnapshot(
  root: string,
  git: Git | undefined,
  ref: string,
): { commit: string; snapshot: Snapshot } {
  if (!git)
    throw new ThriftError('no_repository', '--base needs git and a repository. Run it in a clone, or drop --base.');
  const commit = resolveCommit(git, ref);
  // Each is `MODE blob ID`.
  const entries = new Map<string, string>();
  for (const record of recordsOf(git(['ls-tree', '-r', '-z', commit]))) {
    const tab = record.indexOf('\t');
    if (record.startsWith('blob', LINK_MODE.length + 1)) entries.set(record.slice(tab + 1), record.slice(0, tab));
  }
  const idOf = (name: string): string => entries.get(name)?.split(' ')[2] ?? '';

  // One process reads what is sure to be wanted. An import costs one more.
  const blobs = new Map<string, Buffer>();
  const wanted = [...entries.keys()].filter((name) => servedBy(name) !== undefined || isTopic(name));
  readBlobs(git, [...new Set(wanted.map(idOf))], blobs);
  const bytesOf = (name: string): Buffer => {
    const id = idOf(name);
    if (!blobs.has(id)) readBlobs(git, [id], blobs);
    return blobs.get(id) as Buffer;
  };
  const snapshot = new Snapshot(root, {
    names: [...entries.keys()],
    targetOf: (name) => (entries.get(name)?.startsWith(LINK_MODE) ? bytesOf(name).toString() : undefined),
    read: (name) => decodeText(bytesOf(name)),
  });
  return { commit, snapshot };
}
