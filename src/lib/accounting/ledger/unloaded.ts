// The record of what `thrift unload` switched off, and its credit at the start of a context.
import path from 'node:path';
import { isCount, isObject, sum } from '../../base/values.js';
import type { ClientId } from '../../clients/client.js';
import { Disk } from '../../clients/disk.js';
import type { Target } from '../../clients/standing-format.js';
import { isInForce, type Reversal, type Switch } from '../../clients/switch.js';
import { readEntries } from '../../disk/entries-file.js';
import { readTextFile, realPath, statOrNothing } from '../../disk/files.js';

export interface UnloadedEntry extends Target {
  client: ClientId;
  /** The repository's main tree, and the folder in it for which the saving was counted. */
  project: string;
  folder: string;
  /** Tells the repository once it has moved. */
  projectId?: string;
  at: number;
  savedTokens: number;
  switch: Switch;
  reversal: Reversal;
  /** Thrift created the settings file. */
  isNewFile: boolean;
}

export const UNLOADED_VERSION = 1;
const MAX_STATE_BYTES = 64 * 1024 * 1024;

export const unloadedFile = (home: string): string => path.join(home, 'unloaded.json');

function isEntry(entry: unknown): entry is UnloadedEntry {
  if (!isObject(entry) || !isObject(entry.switch) || !isObject(entry.reversal)) return false;
  const texts = [entry.client, entry.kind, entry.name, entry.path, entry.project, entry.switch.file];
  return (
    texts.every((text) => typeof text === 'string') && isCount(entry.savedTokens) && Array.isArray(entry.switch.keys)
  );
}

export const readUnloaded = (home: string): UnloadedEntry[] =>
  readEntries(unloadedFile(home), UNLOADED_VERSION, isEntry);

/** What the user has since removed would be gone without Thrift too. A server shares its file with others. */
function stillExists(disk: Disk, { kind, name, path: file }: UnloadedEntry): boolean {
  if (kind !== 'mcp') return statOrNothing(file) !== undefined;
  return readTextFile(disk.guarded(file), MAX_STATE_BYTES)?.text.includes(name) ?? false;
}

/** The tokens that a session of the client, started in `folder`, is spared. Hooks call it, so it never throws. */
export function unloadedTokens(home: string, client: ClientId | undefined, folder: string): number {
  try {
    const here = readUnloaded(home).filter((entry) => entry.client === client && entry.folder === realPath(folder));
    if (here.length === 0) return 0;
    const disk = new Disk({ roots: here.map((entry) => entry.project), home: path.dirname(home) });
    return sum(here, (entry) => (isInForce(disk, entry.switch) && stillExists(disk, entry) ? entry.savedTokens : 0));
  } catch {
    return 0;
  }
}
