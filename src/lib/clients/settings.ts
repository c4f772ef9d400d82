import type { ParseOptions } from 'jsonc-parser';
import { errorMessage } from '../base/errors.js';
import { lazyPackage } from '../base/package.js';
import { isCount, isObject, parseJsonObject } from '../base/values.js';
import { isTooDeep, jsonValueOf, parseJsonTree } from '../text/json.js';
import type { Disk } from './disk.js';

export type Settings = Record<string, unknown>;

const toml = lazyPackage<typeof import('smol-toml')>('smol-toml');

function parseJson(text: string, options: ParseOptions): Settings {
  // Hooks read settings too, and loading the careful parser would slow them.
  const plain = parseJsonObject(text);
  if (plain && !isTooDeep(plain)) return plain;
  const { fault } = parseJsonTree(text, options);
  const value = fault ? undefined : jsonValueOf(text);
  if (isObject(value)) return value;
  throw new Error(`it is ${fault ?? 'not a JSON object'}`);
}

const PARSERS = {
  json: (text: string): Settings => parseJson(text, { disallowComments: true }),
  jsonc: (text: string): Settings => parseJson(text, {}),
  'jsonc-with-commas': (text: string): Settings => parseJson(text, { allowTrailingComma: true }),
  toml: (text: string): Settings => toml().parse(text),
};

/** A client's settings file. One that mentions none of the `wanted` keys is not even parsed. */
export function readSettings(disk: Disk, file: string, format: keyof typeof PARSERS, wanted: RegExp): Settings {
  const text = disk.read(file)?.text ?? '';
  if (!wanted.test(text)) return {};
  try {
    return PARSERS[format](text);
  } catch (error) {
    const [cause] = errorMessage(error).split('\n');
    disk.warnings.add(`Ignored the settings in ${file}: ${cause}. Repair the file.`);
    return {};
  }
}

function follow(start: unknown, keys: readonly string[]): unknown {
  let value = start;
  for (const key of keys) value = isObject(value) ? value[key] : undefined;
  return value;
}

export function valueAt(settings: unknown, ...keys: string[]): unknown {
  return follow(settings, keys);
}

export function countAt(fields: unknown, ...keys: string[]): number {
  const value = follow(fields, keys);
  return isCount(value) ? value : 0;
}

export function textAt(fields: unknown, ...keys: string[]): string {
  const value = follow(fields, keys);
  return typeof value === 'string' ? value : '';
}

export function listAt(fields: unknown, ...keys: string[]): unknown[] {
  const value = follow(fields, keys);
  return Array.isArray(value) ? value : [];
}

export function timeOf(timestamp: unknown): number | undefined {
  return (typeof timestamp === 'string' && Date.parse(timestamp)) || undefined;
}

/** A setting that is one string or a list of them. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === 'string' && item !== '');
}
