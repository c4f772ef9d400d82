// Finds an agent's notebook, and keeps every path inside its folder.

import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import type { Environment } from '../base/values.js';
import { DEFAULT_CLIENT } from '../clients/registry.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { inMainCheckout } from '../disk/git.js';
import { guarded } from '../disk/guard.js';
import { foldersUpFrom, isInside, portablePath, type ThriftPaths } from '../disk/paths.js';
import type { SourcePlace } from '../memory/sources/discover.js';
import { NOTEBOOK_FILE, notebookFoldersIn, notebookName, notebooksIn } from '../memory/sources/notebook-folders.js';
import { preview } from '../text/display.js';
import { clientFolderName } from './loaded.js';

export const DEFAULT_AGENT = 'unknown';

/** File systems allow 255. */
const MAX_NAME_BYTES = 200;

/** All that the notebook functions touch. */
export interface NotebookPlace extends SourcePlace {
  env: Environment;
  paths: ThriftPaths;
  now(): number;
}

export interface Notebook {
  /** Normalised. */
  agent: string;
  folder: string;
  /** The path of a file in the folder. Throws if a link there leads outside. */
  fileNamed(name: string): string;
  /** That file as it is shown: relative to the project. */
  shownAs(name: string): string;
}

function requireAgent(given: string | undefined): string {
  const name = notebookName(given?.trim() || DEFAULT_AGENT);
  if (name !== '' && Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  const fault = name === '' ? 'has no letter or digit' : `is over the limit of ${MAX_NAME_BYTES} bytes`;
  const shown = JSON.stringify(preview(given ?? '', 40));
  throw new ThriftError('invalid_agent', `The agent name ${shown} ${fault}. Use a name such as "code-reviewer".`);
}

/** A notebook is overwritten, so a link must not make one of any other file, even in the project. */
function inNotebooks(root: string, notebooks: string, entry: string): string {
  const isThere = statOrNothing(guarded(root, entry)) !== undefined;
  if (!isThere || isInside(realPath(notebooks), realPath(entry))) return entry;
  const message = `${entry} is a link that leads out of ${notebooks}. Replace it with a real file or folder.`;
  throw new ThriftError('unsafe_link', message);
}

/** The nearest notebook that exists; else the place Claude Code would read, else the project's root. */
function chooseFolder(place: NotebookPlace, root: string, agent: string): string {
  const below = foldersUpFrom(realPath(place.cwd)).filter((folder) => folder !== root && isInside(root, folder));
  const existing = [...below, root].flatMap((folder) => notebookFoldersIn(folder, agent));
  const written = existing.filter((folder) => statOrNothing(path.join(folder, NOTEBOOK_FILE)));
  if (written.length === 1) return written[0] as string;

  // The client turns all but ASCII into dashes, which would give agents named in other scripts one folder.
  const spelled = clientFolderName(DEFAULT_CLIENT, agent, { cwd: below[0] ?? root, env: place.env });
  const name = spelled && notebookName(spelled) === agent ? spelled : agent;
  const candidates = written.length > 0 ? written : existing;
  const asSpelled = candidates.find((folder) => path.basename(folder) === name);
  return asSpelled ?? written[0] ?? path.join(notebooksIn(root), name);
}

/** A worktree is soon removed, so unless it has the agent's notebook itself, the main checkout's is used. */
function chooseCheckout(place: NotebookPlace, agent: string): { root: string; folder: string } {
  const root = realPath(place.root);
  const folder = chooseFolder(place, root, agent);
  const main = statOrNothing(path.join(folder, NOTEBOOK_FILE)) ? undefined : inMainCheckout(root);
  if (!main) return { root, folder };
  return { root: main, folder: chooseFolder({ ...place, cwd: inMainCheckout(place.cwd) ?? main }, main, agent) };
}

export function locateNotebook(place: NotebookPlace, givenAgent: string | undefined): Notebook {
  const agent = requireAgent(givenAgent);
  const { root, folder } = chooseCheckout(place, agent);
  const notebooks = path.dirname(folder);
  return {
    agent,
    folder: inNotebooks(root, notebooks, folder),
    fileNamed: (name) => inNotebooks(root, notebooks, path.join(folder, name)),
    shownAs: (name) => portablePath(realPath(place.root), path.join(folder, name)),
  };
}
