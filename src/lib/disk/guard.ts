// A repository is a stranger's input. Every path of its files passes through here before it is read or written,
// so that a committed link cannot bring a private file into a prompt, or have one overwritten.
import fs from 'node:fs';
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { realPath, statOrNothing } from './files.js';
import { findCheckout } from './git.js';
import { foldersDownTo, foldersUpFrom, isInside, portablePath } from './paths.js';

/** It can hold credentials, and names programs that git runs. Windows ignores dots and spaces at a name's end. */
const IN_GIT_FOLDER = /(^|[\\/])\.git[. ]*($|[\\/])/i;
const DOTFILE = /^\.(?!\.\/)/;

const isWorkFile = (root: string, file: string): boolean =>
  isInside(root, file) && !IN_GIT_FOLDER.test(path.relative(root, file));

/** Where a link points, as it was written. Undefined for anything but a link. */
export function linkTarget(file: string): string | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? fs.readlinkSync(file) : undefined;
  } catch {
    return undefined;
  }
}

/** The links below `root` that lead to `file`, which may be one itself. */
export function linksOnTheWay(root: string, file: string): string[] {
  const steps = foldersDownTo(root, file).slice(1);
  return steps.filter((step) => linkTarget(step) !== undefined);
}

/** A link answers to the nearest repository, so one in a submodule or a nested clone cannot reach the outer one. */
function staysInside(root: string, link: string): boolean {
  if (!statOrNothing(link)) return false;
  const target = realPath(link);
  const checkout = findCheckout(path.dirname(link));
  if (!checkout) return isWorkFile(realPath(root), target);
  return isWorkFile(checkout.root, target) && !isInside(realPath(checkout.commonFolder), target);
}

function faultOf(root: string, file: string): string | undefined {
  if (!isWorkFile(root, file)) return `${file} is not one of the files of the project in ${root}. Check the path.`;
  const link = linksOnTheWay(root, file).find((one) => !staysInside(root, one));
  if (link === undefined) return undefined;
  const fault = statOrNothing(link) ? 'leads out of the project or into .git' : 'is broken';
  return `${link} is a link that ${fault}, so Thrift does not follow it. Replace it with a real file or folder.`;
}

/**
 * Whether `file`, which need not exist, is outside `root` or in `.git`, or a link on the way is broken or leads there.
 * @param root the project, or any folder of it that was not itself reached through one of its links.
 */
export function leadsOut(root: string, file: string): boolean {
  return faultOf(root, file) !== undefined;
}

/** Returns `file`, or throws `unsafe_link` if it leads out: `readTextFile(guarded(root, file))`. */
export function guarded(root: string, file: string): string {
  const fault = faultOf(root, file);
  if (fault) throw new ThriftError('unsafe_link', fault);
  return file;
}

/** What a repository's folder holds. Empty if it leads out, or cannot be listed. */
export function namesInside(root: string, folder: string): string[] {
  try {
    return statOrNothing(folder)?.isDirectory() && !leadsOut(root, folder) ? fs.readdirSync(folder) : [];
  } catch {
    return [];
  }
}

export interface Surroundings {
  /** Repositories, or outside git the project's folder. */
  roots?: readonly string[];
  /** The user's own, also where it is kept in git. So a root that holds it stands for the repositories below it. */
  home?: string;
}

function rootAround({ roots = [], home }: Surroundings, file: string): string | undefined {
  const isProject = (folder: string): boolean => home === undefined || !isInside(folder, home);
  const around = roots.filter((root) => isInside(root, file));
  if (around.length === 0 || around.some(isProject)) return around.find(isProject);
  if (home !== undefined && DOTFILE.test(portablePath(home, file))) return undefined;
  const isClone = (folder: string): boolean => isProject(folder) && !!statOrNothing(path.join(folder, '.git'));
  return foldersUpFrom(path.dirname(file)).findLast(isClone);
}

/** Like `guarded`, for a file that may be the user's own instead, whose links lead wherever they like. */
export function guardedIn(surroundings: Surroundings, file: string): string {
  const root = rootAround(surroundings, file);
  return root === undefined ? file : guarded(root, file);
}

/** For a path that the user names. They may not know that it is a link in the project, or in some other clone. */
export function guardedName(file: string, project: string | undefined, home: string | undefined): string {
  const top = path.parse(file).root;
  return guardedIn({ roots: [project ?? top, top], home: home ?? top }, file);
}
