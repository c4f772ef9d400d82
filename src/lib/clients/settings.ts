import { errorMessage } from '../base/errors.js';
import { lazyPackage } from '../base/package.js';
import { isCount, isObject, parseJsonObject } from '../base/values.js';
import type { Disk } from './disk.js';

export type Settings = Record<string, unknown>;

const jsonc = lazyPackage<typeof import('jsonc-parser')>('jsonc-parser');
const toml = lazyPackage<typeof import('smol-toml')>('smol-toml');

function parseJson(text: string): Settings {
  const strict = parseJsonObject(text);
  if (strict) return strict;
  throw new Error('it is not a JSON object');
}

function parseJsonWithComments(text: string): Settings {
  const strict = parseJsonObject(text);
  return strict ?? parseJson(jsonc().stripComments(text));
}

function parseJsonWithTrailingCommas(text: string): Settings {
  const errors: import('jsonc-parser').ParseError[] = [];
  const value: unknown = jsonc().parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 && isObject(value) ? value : parseJson(text);
}

const PARSERS = {
  json: parseJson,
  jsonc: parseJsonWithComments,
  'jsonc-with-commas': parseJsonWithTrailingCommas,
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
