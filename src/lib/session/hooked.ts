// Hooks and the MCP server must not both count a context's start, and share no id by which to tell. So hooks leave
// a mark for their client and folder.
import fs from 'node:fs';
import type { ClientId } from '../clients/client.js';
import { makePrivateFolder, OWNER_ONLY_FILE, realPath, statOrNothing } from '../disk/files.js';
import { ContextState, contextsFolder } from './context-state.js';

/** Long, since a server may be restarted late in a session, and a lost credit is better than a double one. */
const TRUSTED_MS = 24 * 60 * 60 * 1000;

const markOf = (home: string, client: ClientId, folder: string): string =>
  `${ContextState.fileOf(home, { sessionId: `${client}:${realPath(folder)}` })}.hooked`;

export function markHooked(home: string, client: ClientId, folder: string): void {
  makePrivateFolder(contextsFolder(home));
  fs.writeFileSync(markOf(home, client, folder), client, { mode: OWNER_ONLY_FILE });
}

/** Whether hooks have run here since shortly before `since`. */
export function isHooked(home: string, client: ClientId, folder: string, since: number): boolean {
  return (statOrNothing(markOf(home, client, folder))?.mtimeMs ?? 0) > since - TRUSTED_MS;
}
