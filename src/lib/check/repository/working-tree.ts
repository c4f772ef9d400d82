import path from 'node:path';
import { remembered } from '../../base/values.js';
import { readTextFile, statOrNothing } from '../../disk/files.js';
import { guarded, linkTarget } from '../../disk/guard.js';
import { type Git, recordsOf } from '../../disk/run-git.js';
import { findBelow } from '../../disk/walk.js';
import { type Contents, Snapshot } from './snapshot.js';

/** One person's files, even where nobody has told git to ignore them. */
const PRIVATE = /\.(local|override)\.(md|json)$|(^|\/)\.thrift\/local\//;

/** What is committed, and what `git add` would take. */
function knownTo(git: Git): Pick<Contents, 'names' | 'isLeftOutOf'> {
  const records = recordsOf(git(['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard'])).filter(
    (record) => !(record.startsWith('?') && PRIVATE.test(record)),
  );
  const nameIn = (record: string): string => record.slice('? '.length).replace(/\/$/, '');
  const untracked = new Set(records.filter((record) => record.startsWith('?')).map(nameIn));
  const answers = new Map<string, boolean>();
  const isAsAdded = (name: string): boolean =>
    remembered(answers, name, () => git(['--literal-pathspecs', 'ls-files', '--modified', '--', name]).length === 0);
  return {
    names: records.map(nameIn),
    isLeftOutOf: (name, other) => untracked.has(name) && !untracked.has(other) && isAsAdded(other),
  };
}

function namesIn(cwd: string): string[] {
  const names = findBelow(cwd, '**', { onlyFiles: false, markDirectories: true });
  return names.filter((name) => !name.endsWith('/') && !PRIVATE.test(name));
}

/** @param git undefined outside a repository. */
export function workingTree(root: string, git: Git | undefined): Snapshot {
  return new Snapshot(root, {
    ...(git ? knownTo(git) : { names: namesIn(root) }),
    isDeleted: (name) => !statOrNothing(path.join(root, name)),
    targetOf: (name) => linkTarget(path.join(root, name)),
    // Git lists a submodule as if it were a file.
    read: (name) =>
      statOrNothing(path.join(root, name))?.isDirectory()
        ? undefined
        : readTextFile(guarded(root, path.join(root, name))),
  });
}
