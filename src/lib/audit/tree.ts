// One walk of the project. It is written by hand because a glob cannot prune by nested .gitignore files.

import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { Site } from '../clients/client.js';
import { CLIENTS, instructionNames } from '../clients/registry.js';
import { foldersFromRoot } from '../clients/site.js';
import { realPath } from '../disk/files.js';
import { findCheckout, readGitFile } from '../disk/git.js';
import { isInside, portablePath } from '../disk/paths.js';
import { formatCount } from '../text/display.js';

export interface Tree {
  /** Every file that looks like an instruction file, in any letter case. */
  instructionFiles: string[];
  /** The folders below the working folder that those files apply to. */
  subfolders: string[];
  listings: Map<string, fs.Dirent[]>;
  /** Whether git or the audit passes over this path, which need not exist. */
  isIgnored: (file: string) => boolean;
}

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

const MAX_FOLDERS = 100_000;
const SKIPPED_FOLDERS = new Set([
  ...['.git', '.hg', '.svn', 'dist', 'build', '.next', 'coverage', '__pycache__'],
  ...['node_modules', 'bower_components', 'vendor', 'Pods', '.venv', 'venv', 'site-packages'],
]);
/** Near misses count, so that they can be reported: any letter case, and a `.local` or `.override` that no client knows. */
const plainName = (name: string): string => name.toLowerCase().replace(/\.(?:local|override)(?=\.md$)/, '');
const INSTRUCTION_NAMES = new Set(
  [...instructionNames('entryFiles'), 'MEMORY.md'].map((name) => plainName(path.basename(name))),
);
const isInstructionName = (name: string): boolean => INSTRUCTION_NAMES.has(plainName(name));
const RULE_FOLDERS = instructionNames('ruleFolders');
const RULE_NAME = /\.(?:md|mdc|txt)$/i;
/** A client's own folder, with the one subfolder of it that holds rules. */
const CLIENT_FOLDERS: ReadonlyMap<string, string> = new Map([
  ...CLIENTS.flatMap(({ instructions: { settingsFolder } }) =>
    settingsFolder ? [[settingsFolder, 'rules'] as const] : [],
  ),
  ...RULE_FOLDERS.filter((name) => name.includes('/')).map(
    (name) => [path.dirname(name), path.basename(name)] as const,
  ),
]);

/** The folder that a file's instructions are about: the one above a client's own folder, if it lies in one. */
export function ownerOf(file: string): string {
  const steps = path.dirname(file).split(path.sep);
  const at = steps.findIndex((name) => CLIENT_FOLDERS.has(name) || RULE_FOLDERS.includes(name));
  return at < 0 ? path.dirname(file) : steps.slice(0, at).join(path.sep);
}

function ignoreFileOf(folder: string, text: string | undefined): IgnoreFile[] {
  return text ? [{ folder, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }] : [];
}

const readIgnoreFile = (site: Site, folder: string): IgnoreFile[] =>
  ignoreFileOf(folder, site.disk.read(path.join(folder, '.gitignore'))?.text);

/** The innermost file that has an opinion decides. `suffix` is `/` for a folder. */
function isIgnoredBy(ignoreFiles: readonly IgnoreFile[], file: string, suffix: string): boolean {
  for (const { folder, rules } of ignoreFiles.toReversed()) {
    const relative = file.slice(folder.length).replaceAll(path.sep, '/').replace(/^\//, '');
    const { ignored, unignored } = rules.test(relative + suffix);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Those from above the working folder, unless they ignore it: whoever audits it wants to see inside. */
function outerIgnoreFiles(site: Site): IgnoreFile[] {
  const checkout = findCheckout(site.cwd);
  return [
    ...(checkout ? ignoreFileOf(checkout.root, readGitFile(checkout.commonFolder, 'info/exclude')) : []),
    ...foldersFromRoot(site)
      .slice(0, -1)
      .flatMap((folder) => readIgnoreFile(site, folder)),
  ].filter((outer) => outer.folder === site.cwd || !isIgnoredBy([outer], site.cwd, '/'));
}

/** For a name that a folder lists. Any other fault is reported when the file is read. */
function leadsNowhere(file: string): boolean {
  try {
    return fs.statSync(file, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

export function walkTree(site: Site): Tree {
  const { disk, cwd } = site;
  const instructionFiles: string[] = [];
  const subfolders = new Set<string>();
  const listings = new Map<string, fs.Dirent[]>();
  const allIgnoreFiles = outerIgnoreFiles(site);

  const found = (owner: string, files: readonly string[]): void => {
    for (const file of files) {
      instructionFiles.push(file);
      if (leadsNowhere(file)) disk.warnings.add(`${file} links to a file that does not exist. Repair the link.`);
    }
    if (files.length > 0 && owner !== cwd) subfolders.add(owner);
  };

  // Client folders are read even if git ignores them, as are single files: the clients know nothing of git.
  const visitClientFolder = (owner: string, folder: string, rules: string): void => {
    const names = disk.entries(folder).filter(({ name }) => isInstructionName(name));
    const files = names.map(({ name }) => path.join(folder, name));
    found(owner, [...files, ...disk.filesBelow(path.join(folder, rules), RULE_NAME)]);
  };

  // No client searches a linked folder for nested files.
  const checkLink = (folder: string, link: string): void => {
    const target = realPath(link);
    if (isInside(target, folder)) disk.warnings.add(`${link} links to a folder above it. The loop was not followed.`);
  };

  const visit = (folder: string, outer: readonly IgnoreFile[]): void => {
    if (listings.size >= MAX_FOLDERS) {
      disk.warnings.add(`Stopped looking for nested files after ${formatCount(MAX_FOLDERS)} folders. Narrow --path.`);
      return;
    }
    const entries = disk.entries(folder);
    listings.set(folder, entries);
    const own = entries.some(({ name }) => name === '.gitignore') ? readIgnoreFile(site, folder) : [];
    allIgnoreFiles.push(...own);
    const ignoreFiles = own.length > 0 ? [...outer, ...own] : outer;

    for (const entry of entries) {
      const { name } = entry;
      if (entry.isFile() && !isInstructionName(name)) continue;
      const child = path.join(folder, name);
      const rules = CLIENT_FOLDERS.get(name);
      if (rules) visitClientFolder(folder, child, rules);
      else if (RULE_FOLDERS.includes(name)) found(folder, [child, ...disk.filesBelow(child, RULE_NAME)]);
      else if (!entry.isDirectory() && isInstructionName(name)) found(folder, [child]);
      else if (entry.isSymbolicLink()) checkLink(folder, child);
      else if (entry.isDirectory() && !SKIPPED_FOLDERS.has(name) && !isIgnoredBy(ignoreFiles, child, '/')) {
        visit(child, ignoreFiles);
      }
    }
  };
  visit(cwd, [...allIgnoreFiles]);

  const isIgnored = (file: string): boolean => {
    const above = allIgnoreFiles.filter(({ folder }) => folder !== file && isInside(folder, file));
    const segments = portablePath(cwd, file).split('/');
    return segments.some((name) => SKIPPED_FOLDERS.has(name)) || isIgnoredBy(above, file, '/');
  };
  return { instructionFiles: instructionFiles.sort(), subfolders: [...subfolders].sort(), listings, isIgnored };
}
