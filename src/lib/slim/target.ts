import fs from 'node:fs';
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import type { Place } from '../clients/client.js';
import { filesLoadedAtStart } from '../clients/loaded.js';
import { CLIENT_IDS, CLIENTS, DEFAULT_CLIENT, instructionNames } from '../clients/registry.js';
import { siteOf } from '../clients/site.js';
import { readTextFile, realPath, statOrNothing } from '../disk/files.js';
import { findCheckout } from '../disk/git.js';
import { guarded, guardedName, leadsOut } from '../disk/guard.js';
import { expandPath, foldersDownTo, isInside, portablePath, userHome } from '../disk/paths.js';
import { isPrivateName, isSourcePath, SLIM_FOLDERS } from '../topics/record.js';
import { savingOf } from '../topics/saving.js';
import { readSlimmed } from '../topics/slimmed.js';
import { MIN_FILE_TOKENS, sentTokens } from './figures.js';
import { Project } from './project.js';

export interface Target {
  project: Project;
  /** The real file, from the project's root. */
  source: string;
  /** The folder whose tasks it serves, from the root. Its `.thrift` goes there. */
  folder: string;
  slimFolder: string;
  /** Its topics must stay out of git. */
  isPrivate: boolean;
  notes: string[];
  otherLargeFiles: string[];
}

const NAME_ONE = `Name one, such as ${DEFAULT_CLIENT.instructions.entryFiles[0]}.`;

/** The user's own files, which every project loads, also where they are links into a repository of dotfiles. */
export function isGlobal(file: string, place: Place): boolean {
  const site = siteOf(place);
  return CLIENTS.flatMap(({ instructions }) => instructions.globalFiles?.(site) ?? []).some(
    (global) => realPath(global) === file || isInside(realPath(path.dirname(global)), file),
  );
}

export function projectAround(folder: string, place: Place): Project {
  const [cwd, real] = [realPath(place.cwd), realPath(folder)];
  const home = realPath(userHome(place.env));
  const checkout = findCheckout(real)?.root;
  const outsideGit = isInside(cwd, real) && !isInside(cwd, home) ? cwd : real;
  const root = checkout === undefined || checkout === home ? outsideGit : checkout;
  if (root !== home) return new Project(root, place.env);
  const message = `${home} is your home folder, not a project. Run thrift slim in a project.`;
  throw new ThriftError('slim_private_file', message);
}

/** For each client, the project's own files that it loads at start. */
export function loadedFiles({ root }: Project, place: Place): string[][] {
  const folders = [...new Set([root, realPath(place.cwd)])].filter((folder) => isInside(root, folder));
  return CLIENT_IDS.map((client) =>
    [...new Set(folders.flatMap((cwd) => filesLoadedAtStart(client, { ...place, cwd })))].filter(
      (file) => isSourcePath(portablePath(root, file)) && !isGlobal(file, place),
    ),
  );
}

/** The file and all that it imports from the project, as real paths. */
function withImports(file: string, root: string): string[] {
  const found = new Set([file]);
  for (const importer of found) {
    const resolve = (name: string): string => realPath(path.resolve(importer, '..', name));
    const exists = (name: string): boolean =>
      isSourcePath(portablePath(root, resolve(name))) && statOrNothing(resolve(name))?.isFile() === true;
    for (const name of DEFAULT_CLIENT.instructions.importsOf?.(
      readTextFile(guarded(root, importer))?.text ?? '',
      exists,
    ) ?? [])
      found.add(resolve(name));
  }
  return [...found];
}

/** Returns each file's tokens, counting those that are in its topics. A slimmed file is never too small. */
function measurer(root: string): (file: string) => number {
  const sizes = new Map<string, number>();
  const measure = (file: string): number => {
    const tokens = sentTokens(readTextFile(file)?.text ?? '');
    const slimmed = readSlimmed(file, root);
    return slimmed ? Math.max(MIN_FILE_TOKENS, tokens + savingOf(slimmed).movedTokens) : tokens;
  };
  return (file) => sizes.get(file) ?? sizes.set(file, measure(file)).get(file) ?? 0;
}

function checkNamed(named: string, place: Place): Project {
  const real = realPath(named);
  if (!statOrNothing(named)?.isFile()) {
    const fault = fs.existsSync(named) ? `it is not a file. ${NAME_ONE}` : 'it does not exist. Check the path.';
    throw new ThriftError('read_failed', `Cannot read ${named}: ${fault}`);
  }
  if (isGlobal(real, place)) {
    throw new ThriftError(
      'slim_private_file',
      `${named} is your own file for every project, so its text must not move into one. ` +
        'To take a part out of it, store that part with thrift remember --scope org.',
    );
  }
  const here = findCheckout(place.cwd)?.root ?? place.cwd;
  const project = projectAround(guardedName(path.dirname(named), here, realPath(userHome(place.env))), place);
  if (!isInside(project.root, real)) {
    const message = `${named} links to ${real}, outside this project. Run thrift slim on that file, in its own project.`;
    throw new ThriftError('slim_outside_project', message);
  }
  if (isSourcePath(portablePath(project.root, real))) return project;
  throw new ThriftError('slim_not_instructions', `${real} is not an instruction file. ${NAME_ONE}`);
}

/** CLAUDE.local.md may be a link to notes under any name. */
function hasOnlyPrivateName(file: string, root: string): boolean {
  const names = instructionNames('entryFiles').filter((name) => realPath(path.join(root, name)) === file);
  return names.length > 0 && names.every(isPrivateName);
}

/** The outermost folder in which a client loads the file at start, or else the one that it lies in. */
function servedFolder(file: string, root: string, { env }: Place): string {
  const folders = foldersDownTo(root, path.dirname(file));
  const isLoadedIn = (cwd: string): boolean =>
    CLIENT_IDS.some((id) => filesLoadedAtStart(id, { cwd, env }).includes(file));
  // A client's own folder, such as the one for its rules, serves the folder around it.
  const hidden = folders.findIndex((folder) => folder !== root && path.basename(folder).startsWith('.'));
  const open = hidden < 0 ? folders : folders.slice(0, hidden);
  const own = instructionNames('entryFiles').includes(path.basename(file)) || hidden >= 0 ? open.at(-1) : root;
  return portablePath(root, open.find(isLoadedIn) ?? own ?? root) || '.';
}

/** Tells how the file that the user knows leads to the one that holds the text. */
function routeTo(target: string, entries: readonly string[], root: string): string[] {
  const shown = portablePath(root, target);
  return entries.flatMap((entry) => {
    const name = portablePath(root, entry);
    if (entry === target || leadsOut(root, entry)) return [];
    if (realPath(entry) === target) return [`${name} is a link to ${shown}, so slim works on ${shown}.`];
    return withImports(realPath(entry), root).includes(target)
      ? [`${name} imports ${shown}, so slim works on ${shown}.`]
      : [];
  });
}

/**
 * The named file, or its largest import if it is small itself. With no name, the largest file that is loaded at
 * start: Claude Code's before other clients', and the team's before a private one.
 */
export function findTarget(file: string | undefined, place: Place): Target {
  const given = file && (file.startsWith('~') ? expandPath(file, place.env) : path.resolve(place.cwd, file));
  const project = given ? checkNamed(given, place) : projectAround(place.cwd, place);
  const { root } = project;
  const named = given ? path.join(realPath(path.dirname(given)), path.basename(given)) : undefined;
  const entries = named
    ? [named]
    : instructionNames('entryFiles')
        .map((name) => path.join(root, name))
        .filter((one) => statOrNothing(one)?.isFile());

  const sizeOf = measurer(root);
  const largestFirst = (files: readonly string[]): string[] =>
    files.toSorted((one, other) => sizeOf(other) - sizeOf(one));
  const groups = named ? [[realPath(named)], withImports(realPath(named), root)] : loadedFiles(project, place);
  const candidates = [...new Set(groups.flatMap(largestFirst))];
  const large = candidates.filter((one) => sizeOf(one) >= MIN_FILE_TOKENS);
  const target =
    (named ? undefined : large.find((one) => !isPrivateName(one))) ?? large[0] ?? largestFirst(candidates)[0];
  if (target === undefined) {
    for (const entry of entries) {
      checkNamed(entry, place);
      // A file that is too large or unreadable counts as not loaded, and this says which.
      readTextFile(entry);
    }
    const message = `No client loads an instruction file from ${root}. Name one: thrift slim FILE.`;
    throw new ThriftError('slim_no_file', message);
  }

  const source = portablePath(root, target);
  const others = large.filter((one) => one !== target && !readSlimmed(one, root)).map((one) => portablePath(root, one));
  const isPrivate = isPrivateName(source) || project.isIgnored(source) || hasOnlyPrivateName(target, root);
  const slimFolder = SLIM_FOLDERS[isPrivate ? 'private' : 'shared'];
  return {
    project,
    source,
    folder: servedFolder(target, root, place),
    slimFolder,
    isPrivate,
    notes: routeTo(target, entries, root),
    otherLargeFiles: others,
  };
}
