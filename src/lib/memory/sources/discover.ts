import fs from 'node:fs';
import path from 'node:path';
import { instructionNames } from '../../clients/registry.js';
import { realPath, statOrNothing } from '../../disk/files.js';
import { foldersDownTo, isInside, portablePath } from '../../disk/paths.js';
import { notebookFoldersIn, notebooksIn } from './notebook-folders.js';

/** A Markdown file that recall reads in place. */
export interface Source {
  /** With links resolved. */
  file: string;
  /** Relative to the project, as shown. */
  name: string;
  /** `instructions` are some client's own files, which hooks never push. */
  kind: 'instructions' | 'notes';
}

export interface SourcePlace {
  root: string;
  /** Instruction files count in every folder from the root down to this one. */
  cwd: string;
}

/** Each step of a path is matched in any letter case. A folder at the end stands for the rule files below it. */
const INSTRUCTIONS = [...instructionNames('entryFiles'), ...instructionNames('ruleFolders')];
const SHARED_FOLDERS = ['reports', 'feed', 'advice'];
const RULE_FILE = /\.mdc?$/i;
const MAX_DEPTH = 8;

/** Looks below one project, listing each folder once and never leaving it through a link. */
class ProjectFiles {
  private readonly listings = new Map<string, string[]>();

  constructor(private readonly root: string) {}

  /** Files at `steps` below `folder`, as reached and with links resolved. */
  find(folder: string, steps: readonly string[]): [string, string][] {
    const [step, ...rest] = steps;
    if (step === undefined) return this.filesAt(folder, 0, new Set([this.root]));
    const matches = this.list(folder).filter((name) => name.toLowerCase() === step.toLowerCase());
    return matches.flatMap((name) => this.find(path.join(folder, name), rest));
  }

  private filesAt(entry: string, depth: number, visited: Set<string>): [string, string][] {
    const real = realPath(entry);
    // A repository's .git folder can hold credentials, and is no more part of the project than the home folder is.
    if (!isInside(this.root, real) || isInside(path.join(this.root, '.git'), real)) return [];
    const stats = statOrNothing(real);
    if (stats?.isFile()) return depth === 0 || RULE_FILE.test(entry) ? [[entry, real]] : [];
    if (!stats?.isDirectory() || depth >= MAX_DEPTH || visited.has(real)) return [];
    visited.add(real);
    return this.list(entry).flatMap((name) => this.filesAt(path.join(entry, name), depth + 1, visited));
  }

  private list(folder: string): string[] {
    let names = this.listings.get(folder);
    if (!names) {
      try {
        names = fs.readdirSync(folder).sort();
      } catch {
        names = [];
      }
      this.listings.set(folder, names);
    }
    return names;
  }
}

/** The project's sources for one agent, each real file once. `dataHome` is never a source, even inside the project. */
export function findSources(place: SourcePlace, agentId: string | undefined, dataHome?: string): Source[] {
  const root = realPath(place.root);
  const files = new ProjectFiles(root);
  const sources = new Map<string, Source>();
  const add = (kind: Source['kind'], folder: string, steps: readonly string[], within = root): void => {
    if (dataHome && path.join(folder, ...steps) === realPath(dataHome)) return;
    for (const [reached, file] of files.find(folder, steps)) {
      if (!sources.has(file) && isInside(within, file))
        sources.set(file, { file, name: portablePath(root, reached), kind });
    }
  };

  const folders = foldersDownTo(root, realPath(place.cwd));
  for (const folder of folders) for (const name of INSTRUCTIONS) add('instructions', folder, name.split('/'));
  for (const folder of folders) add('notes', folder, ['.thrift']);
  add('notes', root, ['MEMORY.md']);
  if (agentId && !SHARED_FOLDERS.includes(agentId.toLowerCase())) add('notes', root, ['memory', agentId]);
  for (const folder of agentId ? folders : []) {
    for (const own of notebookFoldersIn(folder, agentId as string))
      add('notes', own, [], realPath(notebooksIn(folder)));
  }
  return [...sources.values()];
}
