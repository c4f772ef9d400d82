import { isInside } from '../disk/paths.js';
import type { ClientId, LoadedFile, Place } from './client.js';
import { findClient } from './registry.js';
import { siteOf } from './site.js';

/** Hooks call this, so it walks no tree, counts no tokens and never throws. */
function realPathsOf(
  client: ClientId,
  place: Place,
  subfolders: string[],
  isWanted: (file: LoadedFile) => boolean,
): string[] {
  try {
    const files = findClient(client)?.instructions.load({ ...siteOf(place), subfolders }).files ?? [];
    return [...new Set(files.filter(isWanted).map(({ source }) => source.realPath))];
  } catch {
    return [];
  }
}

/** The real paths of the files that a client has in its context from the start, imports included. */
export const filesLoadedAtStart = (client: ClientId, place: Place): string[] =>
  realPathsOf(client, place, [], ({ load }) => load === 'start');

/** Those that it adds once the agent opens any file in these folders. */
export const filesLoadedBelow = (client: ClientId, place: Place, folders: string[]): string[] =>
  realPathsOf(
    client,
    place,
    folders,
    ({ load, globs, source }) => load !== 'start' && !globs && folders.some((folder) => isInside(folder, source.path)),
  );
