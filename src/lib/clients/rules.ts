// What the clients that send files more or less as they are have in common.
import path from 'node:path';
import { findCheckout } from '../disk/git.js';
import { foldersDownTo } from '../disk/paths.js';
import type { LoadedFile, Pitfall, Site } from './client.js';
import type { SourceFile } from './disk.js';
import { splitFrontMatter } from './front-matter.js';

/** When a file is loaded: at start, or on the condition that `note` puts in words. */
export type Trigger = Pick<LoadedFile, 'load' | 'note' | 'globs'>;

export const AT_START: Trigger = { load: 'start' };
export const IN_ITS_FOLDER: Trigger = { load: 'on-demand', note: 'when a file in its folder is touched' };
export const ON_MENTION: Trigger = { load: 'on-demand', note: 'when mentioned' };
export const AGENT_CHOOSES: Trigger = { load: 'on-demand', note: 'when the agent chooses it' };

export function onMatch(globs: readonly string[]): Trigger {
  return { load: 'on-demand', note: `for ${globs.join(', ') || 'matching files'}`, globs };
}

export function whole(source: SourceFile, trigger: Trigger): LoadedFile {
  return { source, ...trigger, sentText: () => source.text.trim() };
}

export function wholeFiles(site: Site, folder: string, names: readonly string[], trigger = AT_START): LoadedFile[] {
  return site.disk.readAll(site.disk.pathsIn(folder, names)).map((source) => whole(source, trigger));
}

export function nestedFiles(site: Site, names: readonly string[]): LoadedFile[] {
  return site.subfolders.flatMap((folder) => wholeFiles(site, folder, names, IN_ITS_FOLDER));
}

/** The rules below `folder`. Their front matter decides when they load, and is not sent. */
export function ruleFiles(
  site: Site,
  folder: string,
  name: RegExp,
  triggerOf: (frontMatter: string) => Trigger,
): LoadedFile[] {
  return site.disk.readAll(site.disk.filesBelow(folder, name)).map((source) => {
    const { frontMatter, body } = splitFrontMatter(source.text);
    return { source, ...triggerOf(frontMatter), sentText: () => body.trim() };
  });
}

/** The files of the repository around this one, for a client that searches only the `searched` folders. */
export function aboveSubmodule(site: Site, client: string, names: readonly string[], searched: string[]): Pitfall[] {
  const parent = site.gitRoot && site.gitRoot === site.mainRoot && findCheckout(path.dirname(site.gitRoot));
  // A home folder under git is no project's parent.
  if (!parent || parent.root === site.home || parent.root === site.gitRoot) return [];
  const message = `Not loaded by ${client} here: it stops at the root of this submodule. Repeat in the submodule the rules that apply to it.`;
  return foldersDownTo(parent.root, site.cwd)
    .filter((folder) => !searched.includes(folder))
    .flatMap((folder) => site.disk.readAll(site.disk.pathsIn(folder, names)).slice(0, 1))
    .map((source) => ({ kind: 'skipped', path: source.path, message }));
}

/** One entry for each real file. If one of its names loads at start, that one counts. */
export function onceEach(files: readonly LoadedFile[]): LoadedFile[] {
  const byRealPath = new Map<string, LoadedFile>();
  for (const file of files) {
    const known = byRealPath.get(file.source.realPath);
    if (!known || (known.load !== 'start' && file.load === 'start')) byRealPath.set(file.source.realPath, file);
  }
  return [...byRealPath.values()];
}
