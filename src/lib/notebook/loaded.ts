import path from 'node:path';
import { readDefinitions } from '../clients/claude-code/definitions.js';
import { readSwitches } from '../clients/claude-code/switches.js';
import type { Place } from '../clients/client.js';
import { siteOf } from '../clients/site.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { NOTEBOOK_FILE, notebookFoldersIn, notebookName, notebooksIn } from '../memory/sources/notebook-folders.js';

/** How Claude Code spells the agent's folder, if the agent's definition says `memory: project`. */
export function clientFolderName(agent: string, place: Place): string | undefined {
  const site = siteOf(place);
  const definition = readDefinitions(site).find(
    ({ kind, name, memory }) => kind === 'agent' && memory === 'project' && notebookName(name) === notebookName(agent),
  );
  return definition && readSwitches(site).memoryFolder ? definition.name.replace(/[^\w-]/g, '-') : undefined;
}

/**
 * The real path of the notebook that Claude Code puts in this agent's system prompt, for recall's `loadedFiles`.
 * `place.cwd` is the folder the client was started in. Without a notebook this lists one folder. It never throws.
 */
export function notebooksLoadedFor(agent: string | undefined, place: Place): string[] {
  try {
    if (!agent || notebookFoldersIn(place.cwd, agent).length === 0) return [];
    const folder = clientFolderName(agent, place);
    const file = folder && path.join(notebooksIn(place.cwd), folder, NOTEBOOK_FILE);
    return file && statOrNothing(file)?.isFile() ? [realPath(file)] : [];
  } catch {
    return [];
  }
}
