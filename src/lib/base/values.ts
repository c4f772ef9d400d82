import { ThriftError } from './errors.js';

export type Environment = Readonly<Record<string, string | undefined>>;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The object that `text` holds, or undefined if it holds anything else. */
export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** An id from outside. SQLite cannot hold a NUL, and libsql aborts the process on half a surrogate pair. */
export function isUsableId(id: unknown): id is string {
  return typeof id === 'string' && /^[ -\ud7ff\ue000-\u{10ffff}]{1,250}$/u.test(id);
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** A field from outside as text. Empty text counts as none. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Checks a budget, limit or the like, given as a number or as typed. `name` is how the caller spelled it. */
export function requireCount(name: string, value: unknown, minimum = 0): number {
  const count = typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  if (isCount(count) && count >= minimum) return count;
  const given = typeof value === 'number' ? String(value) : JSON.stringify(value);
  throw new ThriftError('invalid_number', `${name} must be a whole number, ${minimum} or more; got ${given}.`);
}

/** Reads an on/off setting such as `--file-memory=false` or `THRIFT_FILE_MEMORY=0`. */
export function requireSwitch(name: string, value: string): boolean {
  if (/^(1|true|on|yes)$/i.test(value.trim())) return true;
  if (/^(0|false|off|no)$/i.test(value.trim())) return false;
  throw new ThriftError('invalid_switch', `${name} must be true or false; got ${JSON.stringify(value)}.`);
}

/** Drops each item whose key an earlier one has, or that is `known`. */
export function firstOfEach<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key, known: Key[] = []): Item[] {
  const seen = new Set(known);
  return items.filter((item) => {
    const key = keyOf(item);
    const isNew = !seen.has(key);
    seen.add(key);
    return isNew;
  });
}

export function remembered<Key, Value>(known: Map<Key, Value>, key: Key, compute: () => Value): Value {
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as Value;
}

export function sum<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}

export function grouped<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
