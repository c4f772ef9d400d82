import fs from 'node:fs';
import path from 'node:path';
import { lazyPackage } from '../../base/package.js';
import { readTextFile, statOrNothing } from '../../disk/files.js';
import { type Git, recordsOf } from './git.js';
import { Snapshot } from './snapshot.js';

const fastGlob = lazyPackage<typeof import('fast-glob')>('fast-glob');
/** One person's files, even where nobody has told git to ignore them. */
const PRIVATE = /\.(local|override)\.(md|json)$|(^|\/)\.thrift\/local\//;

/** What is committed, and what `git add` would take. */
function namesKnownTo(git: Git): string[] {
  return recordsOf(git(['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard']))
    .filter((record) => !(record.startsWith('?') && PRIVATE.test(record)))
    .map((record) => record.slice('? '.length).replace(/\/$/, ''));
}

function namesIn(cwd: string): string[] {
  const ignore = ['**/node_modules/**', '**/.git/**'];
  return fastGlob()
    .sync('**', {
      cwd,
      dot: true,
      onlyFiles: false,
      objectMode: true,
      followSymbolicLinks: false,
      suppressErrors: true,
      ignore,
    })
    .filter((entry) => !entry.dirent.isDirectory() && !PRIVATE.test(entry.path))
    .map((entry) => entry.path);
}

/** @param git undefined outside a repository. */
export function workingTree(root: string, git: Git | undefined): Snapshot {
  return new Snapshot(root, {
    names: git ? namesKnownTo(git) : namesIn(root),
    targetOf: (name) => {
      try {
        return fs.readlinkSync(path.join(root, name));
      } catch {
        return undefined;
      }
    },
    // Git lists a submodule as if it were a file.
    read: (name) =>
      statOrNothing(path.join(root, name))?.isDirectory() ? undefined : readTextFile(path.join(root, name)),
  });
}
