import fs from 'node:fs';
import path from 'node:path';
import { realPath } from './files.js';
import { findCheckout, originOf, readGitFile } from './git.js';
import { linkTarget } from './guard.js';
import { withLock } from './lock.js';
import { isInside } from './paths.js';

/** What a memory records of its project. */
export interface ProjectRef {
  /** Kept in the common git folder, so it covers worktrees and moves. */
  id?: string;
  /** The normalised origin URL, which covers second clones. */
  origin?: string;
  /** The origins that it has had since, as after a rename. */
  laterOrigins?: string[];
  /** Decides only where there is neither, and names the project in lists. */
  path: string;
}

export interface Project extends ProjectRef {
  /** The common git folder; absent outside git. */
  gitFolder?: string;
}

const ID_FILE = 'thrift-project-id';

/** An unpacked archive brings its own `.git`, with whatever links it likes. */
const isLink = (file: string): boolean => linkTarget(file) !== undefined;

/** The project that `folder` is in. Its `path` is the top of the working tree, or outside git the folder itself. */
export function findProject(folder: string): Project {
  const checkout = findCheckout(folder);
  if (!checkout) return { path: realPath(folder) };
  const id =
    (!isLink(path.join(checkout.commonFolder, ID_FILE)) && readGitFile(checkout.commonFolder, ID_FILE)) || undefined;
  return { id, origin: originOf(checkout), path: checkout.root, gitFolder: checkout.commonFolder };
}

function ensureId(gitFolder: string): string | undefined {
  const file = path.join(gitFolder, ID_FILE);
  if (isLink(file) || isLink(`${file}.lock`)) return undefined;
  try {
    return withLock(file, () => {
      if (!readGitFile(gitFolder, ID_FILE)) fs.writeFileSync(file, `${crypto.randomUUID()}\n`);
      return readGitFile(gitFolder, ID_FILE);
    });
  } catch {
    // Sandboxes often make .git read-only. The origin or the path then stands for the project.
    return undefined;
  }
}

/** The reference to store with a new memory, giving the repository its id if it has none. */
export function claimProject({ id, origin, path, gitFolder }: Project): ProjectRef {
  return { id: id ?? (gitFolder === undefined ? undefined : ensureId(gitFolder)), origin, path };
}

/** What a memory records has no git folder, but only a repository has an id or an origin. */
export function asProject(ref: ProjectRef): Project {
  return { gitFolder: ref.id || ref.origin ? ref.path : undefined, ...ref };
}

/** An SSH alias such as `github.com-work` picks a key, and names the same host. */
const withoutAlias = (origin: string): string => origin.replace(/^([^/]+\.[a-z]{2,})-[^/.]+(?=\/)/, '$1');

export function hasHadOrigin({ origin, laterOrigins = [] }: ProjectRef, wanted: string | undefined): boolean {
  return !!origin && !!wanted && [origin, ...laterOrigins].some((one) => withoutAlias(one) === withoutAlias(wanted));
}

/** Whether a memory stored under `ref` belongs to `project`. */
export function belongsTo(ref: ProjectRef, project: Project, userHome: string | undefined): boolean {
  const isLocalClone = ref.path === project.origin || (ref.origin === project.path && !!project.gitFolder);
  if (isLocalClone || (ref.id && ref.id === project.id) || hasHadOrigin(ref, project.origin)) return true;
  if (ref.id || ref.origin) return false;
  if (path.relative(ref.path, project.path) === '') return true;
  // A plain folder reaches its subfolders, but not a repository among them, and not if it holds everything.
  const holdsEverything = path.dirname(ref.path) === ref.path || (!!userHome && isInside(ref.path, userHome));
  return !project.gitFolder && !holdsEverything && isInside(ref.path, project.path);
}
