// Reads git's files directly: starting `git` would double a hook's cost, and it may not be installed.
import fs from 'node:fs';
import path from 'node:path';
import { decodeText } from '../text/encoding.js';
import { realPath, statOrNothing } from './files.js';
import { foldersUpFrom, portablePath } from './paths.js';

export interface GitCheckout {
  /** The top of this working tree. */
  root: string;
  /** The `.git` folder that all worktrees of the repository share. */
  commonFolder: string;
}

export function readGitFile(folder: string, name: string): string | undefined {
  try {
    return decodeText(fs.readFileSync(path.join(folder, name))).text.trim();
  } catch {
    return undefined;
  }
}

function gitFolderOf(root: string): string | undefined {
  const marker = path.join(root, '.git');
  const stats = statOrNothing(marker);
  if (!stats?.isFile()) return stats?.isDirectory() ? marker : undefined;
  const pointer = /^gitdir:\s*(.+)$/m.exec(readGitFile(root, '.git') ?? '')?.[1];
  return pointer === undefined ? undefined : path.resolve(root, pointer);
}

export function findCheckout(folder: string): GitCheckout | undefined {
  for (const root of foldersUpFrom(realPath(folder))) {
    const gitFolder = gitFolderOf(root);
    if (gitFolder) return { root, commonFolder: path.resolve(gitFolder, readGitFile(gitFolder, 'commondir') ?? '.') };
  }
  return undefined;
}

/** Where `folder`, in a linked worktree, is in the main checkout. Undefined elsewhere, and for a bare repository. */
export function inMainCheckout(folder: string): string | undefined {
  const checkout = findCheckout(folder);
  if (!checkout || gitFolderOf(checkout.root) === checkout.commonFolder) return undefined;
  const main = path.dirname(realPath(checkout.commonFolder));
  const isCheckout = path.basename(checkout.commonFolder) === '.git';
  return isCheckout ? path.join(main, path.relative(checkout.root, realPath(folder))) : undefined;
}

/** The tops of the repositories of which `root` is a submodule, nearest first. */
export function superprojectsOf(root: string): string[] {
  const outer = foldersUpFrom(root).find((folder) => folder !== root && gitFolderOf(folder));
  const modules = outer && readGitFile(outer, '.gitmodules');
  if (!outer || !modules) return [];
  const paths = [...modules.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?(.*?)\/?"?[ \t]*$/gim)].map(([, listed]) => listed);
  return paths.includes(portablePath(outer, root)) ? [outer, ...superprojectsOf(outer)] : [];
}

/** The same for every way to clone one repository: no scheme, credentials, port, `.git` or letter case. */
export function normaliseRemote(url: string, root: string): string {
  const hosted =
    /^(?!file:)[a-z][a-z\d+.-]*:\/\/(?:[^/]*@)?([^/]+?)(?::\d*)?\/([^?#]*)/i.exec(url) ??
    /^(?:[^/\\]*@)?([^/\\:]{2,}):(?!\/\/)(.*)$/.exec(url);
  const place = hosted
    ? `${hosted[1]}/${hosted[2]?.replace(/^\/+/, '')}`.toLowerCase()
    : realPath(path.resolve(root, url.replace(/^file:\/\//, '')));
  return place.replace(/[\\/]?(\.git)?[\\/]?$/, '');
}

/** Each remote's normalised URL, by its name. */
export function remotesOf({ root, commonFolder }: GitCheckout): Map<string, string> {
  const remotes = new Map<string, string>();
  for (const section of (readGitFile(commonFolder, 'config') ?? '').split(/^[ \t]*\[/m)) {
    const name = /^remote\s+"([^"]+)"\s*\]/i.exec(section)?.[1]?.toLowerCase();
    const url = name && /^[ \t]*url[ \t]*=[ \t]*"?([^"\n]+)/im.exec(section)?.[1]?.trim();
    if (name && url && !remotes.has(name)) remotes.set(name, normaliseRemote(url, root));
  }
  return remotes;
}

export const originOf = (checkout: GitCheckout): string | undefined => remotesOf(checkout).get('origin');

/** The tops of the linked worktrees of the repository at `root`. */
export function worktreesOf(root: string): string[] {
  const list = path.join(findCheckout(root)?.commonFolder ?? root, 'worktrees');
  return (statOrNothing(list)?.isDirectory() ? fs.readdirSync(list) : []).flatMap((name) => {
    const marker = readGitFile(path.join(list, name), 'gitdir');
    return marker ? realPath(path.dirname(path.resolve(list, name, marker))) : [];
  });
}
