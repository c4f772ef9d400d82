// The record of what `thrift tune` set. It is the hold's switch too, so the prompt hook reads it.
import path from 'node:path';
import { isCount, isObject } from '../base/values.js';
import type { ClientId } from '../clients/client.js';
import type { Reversal, Switch } from '../clients/switch.js';
import type { CacheLifetime } from '../clients/tuning-format.js';
import { readEntries } from '../disk/entries-file.js';

/** The changes that `tune` makes itself. */
export const SETTINGS = ['compaction', 'cache', 'pause'] as const;
export type SettingId = (typeof SETTINGS)[number];

export interface TunedEntry {
  id: SettingId;
  client: ClientId;
  at: number;
  /** The point in tokens, the cache's lifetime, or true for the hold. */
  value: number | CacheLifetime | true;
  /** In the client's settings, in the order made. The hold has none. */
  edits: { switch: Switch; reversal: Reversal }[];
  /** Thrift created the settings file. */
  isNewFile: boolean;
}

export const TUNED_VERSION = 1;

export const tunedFile = (home: string): string => path.join(home, 'tuned.json');

function isEdit(edit: unknown): boolean {
  if (!isObject(edit) || !isObject(edit.switch) || !isObject(edit.reversal)) return false;
  return typeof edit.switch.file === 'string' && Array.isArray(edit.switch.keys);
}

function isEntry(entry: unknown): entry is TunedEntry {
  if (!isObject(entry) || !SETTINGS.some((id) => id === entry.id)) return false;
  return (
    typeof entry.client === 'string' && isCount(entry.at) && Array.isArray(entry.edits) && entry.edits.every(isEdit)
  );
}

export const readTuned = (home: string): TunedEntry[] => readEntries(tunedFile(home), TUNED_VERSION, isEntry);

export const holdsPauses = (entries: readonly TunedEntry[], client: ClientId): boolean =>
  entries.some((entry) => entry.id === 'pause' && entry.client === client);
