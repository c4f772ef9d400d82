import path from 'node:path';
import type { Client, Place } from '../clients/client.js';
import { siteOf } from '../clients/site.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { NOTEBOOK_FILE, notebookFoldersIn, notebookName, notebooksIn } from '../memory/sources/notebook-folders.js';

/** How the client spells the agent's folder, if it loads the agent's notebook. */
export function clientFolderName({ agents }: Client, agent: string, place: Place): string | undefined {
  return agents?.notebookFolderName(siteOf(place), (name) => notebookName(name) === notebookName(agent));
}

/**
 * The real path of the notebook that the client puts in this agent's system prompt, for recall's `loadedFiles`.
 * `place.cwd` is the folder the client was started in. Without a notebook this lists one folder. It never throws.
 */
export function notebooksLoadedFor(client: Client, agent: string | undefined, place: Place): string[] {
  try {
    if (!agent || notebookFoldersIn(place.cwd, agent).length === 0) return [];
    const folder = clientFolderName(client, agent, place);
    const file = folder && path.join(notebooksIn(place.cwd), folder, NOTEBOOK_FILE);
    return file && statOrNothing(file)?.isFile() ? [realPath(file)] : [];
  } catch {
    return [];
  }
}
