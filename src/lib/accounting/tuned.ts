// The record of what `thrift tune` set. It is the hold's switch too, so the prompt hook reads it.
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { isCount, isObject, parseJsonObject } from '../base/values.js';
import type { ClientId } from '../clients/client.js';
import type { Reversal, Switch } from '../clients/switch.js';
import type { CacheLifetime } from '../clients/tuning-format.js';
import { readTextFile } from '../disk/files.js';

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

export function readTuned(home: string): TunedEntry[] {
  const file = tunedFile(home);
  const text = readTextFile(file)?.text;
  if (text === undefined) return [];
  const { version, entries } = parseJsonObject(text) ?? {};
  if (version === TUNED_VERSION && Array.isArray(entries) && entries.every(isEntry)) return entries;
  throw new ThriftError(
    'invalid_record',
    `Cannot use ${file}: it is damaged, or from a newer Thrift. Repair it or upgrade. If you delete it, what "thrift tune" set stays until you edit the client's settings.`,
  );
}

export const holdsPauses = (entries: readonly TunedEntry[], client: ClientId): boolean =>
  entries.some((entry) => entry.id === 'pause' && entry.client === client);
