import fs from 'node:fs';
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { importsOf, sentTextOf } from '../clients/claude-code/text.js';
import type { Place } from '../clients/client.js';
import { filesLoadedAtStart } from '../clients/loaded.js';
import { CLIENT_IDS } from '../clients/registry.js';
import { readTextFile, realPath, statOrNothing } from '../disk/files.js';
import { findCheckout } from '../disk/git.js';
import { expandPath, isInside, portablePath, userHome } from '../disk/paths.js';
import { countTokens } from '../text/tokens.js';
import { isPrivateName, isSourcePath } from '../topics/record.js';
import { slimmedFiles } from '../topics/slimmed.js';
import { MIN_FILE_TOKENS } from './plan.js';
import { Project } from './project.js';

export interface Target {
  project: Project;
  /** The real file, from the project's root. */
  source: string;
  /** Its topics must stay out of git. */
  isPrivate: boolean;
  notes: string[];
  otherLargeFiles: string[];
}

const ENTRY_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md', 'GEMINI.md', 'CLAUDE.local.md'];
const GLOBAL_NAMES = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md'];

/** The user's own files, which every project loads, also where they are links into a repository of dotfiles. */
function isGlobal(file: string, { env }: Place): boolean {
  const folders = [env.CLAUDE_CONFIG_DIR, env.CODEX_HOME, '~/.claude', '~/.codex', '~/.gemini'];
  return folders
    .flatMap((folder) => (folder ? realPath(expandPath(folder, env)) : []))
    .some(
      (folder) => isInside(folder, file) || GLOBAL_NAMES.some((name) => realPath(path.join(folder, name)) === file),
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
    for (const name of importsOf(readTextFile(importer)?.text ?? '', exists)) found.add(resolve(name));
  }
  return [...found];
}

/** Returns each file's tokens, counting those that are in its topics. A slimmed file is never too small. */
function measurer(root: string): (file: string) => number {
  const slimmed = new Map(slimmedFiles(root).map((file) => [path.join(root, file.path), file]));
  const sizes = new Map<string, number>();
  const measure = (file: string): number => {
    const tokens = countTokens(sentTextOf(readTextFile(file)?.text ?? ''));
    const { movedTokens, indexTokens = 0 } = slimmed.get(file) ?? {};
    return movedTokens === undefined ? tokens : Math.max(MIN_FILE_TOKENS, tokens + movedTokens - indexTokens);
  };
  return (file) => sizes.get(file) ?? sizes.set(file, measure(file)).get(file) ?? 0;
}

function checkNamed(named: string, place: Place): Project {
  const real = realPath(named);
  if (!statOrNothing(named)?.isFile()) {
    const fault = fs.existsSync(named)
      ? 'it is not a file. Name one, such as CLAUDE.md.'
      : 'it does not exist. Check the path.';
    throw new ThriftError('read_failed', `Cannot read ${named}: ${fault}`);
  }
  if (isGlobal(real, place)) {
    throw new ThriftError(
      'slim_private_file',
      `${named} is your own file for every project, so its text must not move into one. ` +
        'To take a part out of it, store that part with thrift remember --scope org.',
    );
  }
  const project = projectAround(path.dirname(named), place);
  if (!isInside(project.root, real)) {
    const message = `${named} links to ${real}, outside this project. Run thrift slim on that file, in its own project.`;
    throw new ThriftError('slim_outside_project', message);
  }
  if (isSourcePath(portablePath(project.root, real))) return project;
  throw new ThriftError('slim_not_instructions', `${real} is not an instruction file. Name one, such as CLAUDE.md.`);
}

/** CLAUDE.local.md may be a link to notes under any name. */
function hasOnlyPrivateName(file: string, root: string): boolean {
  const names = ENTRY_NAMES.filter((name) => realPath(path.join(root, name)) === file);
  return names.length > 0 && names.every(isPrivateName);
}

/** Tells how the file that the user knows leads to the one that holds the text. */
function routeTo(target: string, entries: readonly string[], root: string): string[] {
  const shown = portablePath(root, target);
  return entries.flatMap((entry) => {
    const name = portablePath(root, entry);
    if (entry === target || !isInside(root, realPath(entry))) return [];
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
    : ENTRY_NAMES.map((name) => path.join(root, name)).filter((one) => statOrNothing(one)?.isFile());

  const sizeOf = measurer(root);
  const largestFirst = (files: readonly string[]): string[] =>
    files.toSorted((one, other) => sizeOf(other) - sizeOf(one));
  const groups = named ? [[realPath(named)], withImports(realPath(named), root)] : loadedFiles(project, place);
  const candidates = [...new Set(groups.flatMap(largestFirst))];
  const large = candidates.filter((one) => sizeOf(one) >= MIN_FILE_TOKENS);
  const target =
    (named ? undefined : large.find((one) => !isPrivateName(one))) ?? large[0] ?? largestFirst(candidates)[0];
  if (target === undefined) {
    for (const entry of entries) checkNamed(entry, place);
    const message = `No client loads an instruction file from ${root}. Name one: thrift slim FILE.`;
    throw new ThriftError('slim_no_file', message);
  }

  const source = portablePath(root, target);
  const slimmed = slimmedFiles(root).map((one) => one.path);
  const others = large.map((one) => portablePath(root, one)).filter((one) => one !== source && !slimmed.includes(one));
  const isPrivate = isPrivateName(source) || project.isIgnored(source) || hasOnlyPrivateName(target, root);
  return { project, source, isPrivate, notes: routeTo(target, entries, root), otherLargeFiles: others };
}
