import { isDeepStrictEqual } from 'node:util';
import type { Splice } from '../disk/toml-document.js';
import type { Disk } from './disk.js';
import { readSettings, valueAt } from './settings.js';

/** One change to a settings file, which is JSON unless its name ends in `.toml`. */
export type Switch = { file: string; keys: string[] } & (
  | {
      set: string | number | boolean /** Further keys for a table that has to be created. */;
      beside?: Record<string, string>;
    }
  | { append: string | Record<string, string | boolean> }
);

/** What a switch changed. A JSON file had `keptKeys` of the switch's keys already, or was only `blank` text. */
export type Reversal = { keptKeys: number; previous?: unknown; blank?: string } | Splice;

export const isToml = ({ file }: Switch): boolean => file.endsWith('.toml');

/** Where the appended value stands in its list, or -1. */
export function indexIn(list: readonly unknown[], value: unknown): number {
  // The TOML parser's tables have no prototype.
  return list.findLastIndex((item) => isDeepStrictEqual(typeof item === 'object' ? { ...item } : item, value));
}

/** @param value what the file has at the switch's keys. */
export function isSet(value: unknown, change: Switch): boolean {
  if ('set' in change) return value === change.set;
  return Array.isArray(value) && indexIn(value, change.append) >= 0;
}

export function isInForce(disk: Disk, change: Switch): boolean {
  const settings = readSettings(disk, change.file, isToml(change) ? 'toml' : 'jsonc', /\S/);
  return isSet(valueAt(settings, ...change.keys), change);
}
