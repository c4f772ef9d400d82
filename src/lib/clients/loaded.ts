import type { ClientId, Place } from './client.js';
import { findClient } from './registry.js';
import { siteOf } from './site.js';

/**
 * The real paths of the files that a client has in its context from the start, imports included.
 * Hooks call this, so it walks no tree, counts no tokens and never throws.
 */
export function filesLoadedAtStart(client: ClientId, place: Place): string[] {
  try {
    const files = findClient(client)?.instructions.load(siteOf(place)).files ?? [];
    return [...new Set(files.filter(({ load }) => load === 'start').map(({ source }) => source.realPath))];
  } catch {
    return [];
  }
}
