import { isDeepStrictEqual } from 'node:util';
import type { Disk } from './disk.js';
import { listAt, readSettings, type Settings, valueAt } from './settings.js';

/** One change to a settings file, which is JSON unless its name ends in `.toml`. */
export type Switch = { file: string; keys: string[] } & (
  | { set: string | boolean /** Further keys for a table that has to be created. */; beside?: Record<string, string> }
  | { append: string | Record<string, string | boolean> }
);

export const isToml = ({ file }: Switch): boolean => file.endsWith('.toml');

/** Where the appended value stands in its list, or -1. */
export function indexIn(list: readonly unknown[], value: unknown): number {
  // The TOML parser's tables have no prototype.
  return list.findLastIndex((item) => isDeepStrictEqual(typeof item === 'object' ? { ...item } : item, value));
}

export function isSetIn(settings: Settings, change: Switch): boolean {
  if ('set' in change) return valueAt(settings, ...change.keys) === change.set;
  return indexIn(listAt(settings, ...change.keys), change.append) >= 0;
}

export function isInForce(disk: Disk, change: Switch): boolean {
  return isSetIn(readSettings(disk, change.file, isToml(change) ? 'toml' : 'jsonc', /\S/), change);
}
