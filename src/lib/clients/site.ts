import path from 'node:path';
import { realPath } from '../disk/files.js';
import { findCheckout, superprojectsOf } from '../disk/git.js';
import { foldersUpFrom, isInside, userHome } from '../disk/paths.js';
import type { Place, Site } from './client.js';
import { Disk } from './disk.js';

export function siteOf({ cwd, env }: Place): Site {
  const checkout = findCheckout(cwd);
  // A submodule or a bare repository keeps its git folder under another name, and is its own main tree.
  const hasMainTree = checkout && path.basename(checkout.commonFolder) === '.git';
  const mainRoot = hasMainTree ? realPath(path.dirname(checkout.commonFolder)) : checkout?.root;
  const home = realPath(userHome(env));
  const folder = realPath(cwd);
  const roots = checkout && mainRoot ? [checkout.root, mainRoot, ...superprojectsOf(checkout.root)] : [folder];
  const disk = new Disk({ roots, home });
  return { cwd: folder, env, home, gitRoot: checkout?.root, mainRoot, subfolders: [], disk };
}

/** From the git root down to the working folder. Outside git, the working folder alone. */
export function foldersFromRoot({ cwd, gitRoot }: Site): string[] {
  return foldersUpFrom(cwd)
    .filter((folder) => isInside(gitRoot ?? cwd, folder))
    .reverse();
}
