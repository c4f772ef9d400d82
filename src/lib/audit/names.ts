import type { Site } from '../clients/client.js';
import { isInside, portablePath } from '../disk/paths.js';

/** A path as the report gives it: relative below the audited folder, otherwise absolute. */
export function reportedPath({ cwd }: Site, file: string): string {
  return isInside(cwd, file) ? portablePath(cwd, file) : file;
}

/** "A", "A and B", "A, B and C". */
export function listed(names: readonly string[]): string {
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join('');
}
