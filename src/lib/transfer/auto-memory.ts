import { ThriftError } from '../base/errors.js';
import type { Place } from '../clients/client.js';
import { DEFAULT_CLIENT } from '../clients/registry.js';
import { siteOf } from '../clients/site.js';
import { statOrNothing } from '../disk/files.js';

/** The folder in which Claude Code keeps its own notes on the project. */
export function requireAutoMemoryFolder(place: Place): string {
  const folder = DEFAULT_CLIENT.instructions.autoMemoryFolder?.(siteOf(place));
  if (folder && statOrNothing(folder)) return folder;
  const fault = folder ? `has no auto-memory at ${folder}` : 'has auto-memory switched off';
  throw new ThriftError(
    'missing_source',
    `${DEFAULT_CLIENT.name} ${fault}. If the folder is elsewhere, name it instead.`,
  );
}

export function isAutoMemoryPath(source: string): boolean {
  return /[\\/]projects[\\/](?:[A-Za-z]-)?-[A-Za-z\d-]*[\\/]memory(?:[\\/]|$)/.test(source);
}
