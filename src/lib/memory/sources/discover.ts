import path from 'node:path';
import { instructionNames } from '../../clients/registry.js';
import { realPath } from '../../disk/files.js';
import { inMainCheckout, superprojectsOf } from '../../disk/git.js';
import { foldersDownTo, isInside, portablePath } from '../../disk/paths.js';
import { notebookFoldersIn, notebooksIn } from './notebook-folders.js';
import { type Hurry, ProjectFiles } from './project-files.js';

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

/** The project's sources for one agent, each real file once. `dataHome` is never a source, even inside the project. */
export function findSources(
  place: SourcePlace,
  agentId: string | undefined,
  dataHome?: string,
  hurry?: Hurry,
): Source[] {
  const [root, cwd] = [realPath(place.root), realPath(place.cwd)];
  const sources = new Map<string, Source>();
  const add = (
    files: ProjectFiles,
    kind: Source['kind'],
    folder: string,
    steps: string[],
    within = files.root,
  ): void => {
    if (dataHome && path.join(folder, ...steps.slice(0, 1)) === realPath(dataHome)) return;
    for (const [reached, file] of files.find(folder, steps)) {
      if (!sources.has(file) && isInside(within, file))
        sources.set(file, { file, name: portablePath(root, reached), kind });
    }
  };
  const addFolders = (files: ProjectFiles, downTo: string): void => {
    const folders = foldersDownTo(files.root, downTo);
    for (const folder of folders) for (const name of INSTRUCTIONS) add(files, 'instructions', folder, name.split('/'));
    for (const folder of folders) add(files, 'notes', folder, ['.thrift']);
  };
  const addNotebooks = (files: ProjectFiles, from: string, agent: string): void => {
    for (const folder of foldersDownTo(files.root, from)) {
      for (const own of notebookFoldersIn(folder, agent)) add(files, 'notes', own, [], realPath(notebooksIn(folder)));
    }
  };

  const files = new ProjectFiles(root, hurry);
  addFolders(files, cwd);
  // Each has a search of its own, so that a submodule's links still cannot lead out of it.
  let inner = root;
  for (const outer of superprojectsOf(root)) {
    addFolders(new ProjectFiles(outer, hurry), path.dirname(inner));
    inner = outer;
  }
  add(files, 'notes', root, ['MEMORY.md']);
  if (!agentId) return [...sources.values()];

  if (!SHARED_FOLDERS.includes(agentId.toLowerCase())) add(files, 'notes', root, ['memory', agentId]);
  const withoutNotebooks = sources.size;
  addNotebooks(files, cwd, agentId);
  const main = sources.size === withoutNotebooks ? inMainCheckout(root) : undefined;
  if (main) addNotebooks(new ProjectFiles(main, hurry), inMainCheckout(cwd) ?? main, agentId);
  return [...sources.values()];
}
