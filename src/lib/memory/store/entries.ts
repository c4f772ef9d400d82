import { isObject, isUsableId, parseJsonObject, textOf } from '../../base/values.js';
import { type ParsedLine, parseEntries } from '../../disk/parse-line.js';
import type { MemoryRecord } from './record.js';

/** A record as the log has it, with whatever fields its writer knew. */
export type Logged = Record<string, unknown> & { id: string };

/** How often a memory has left each earlier value behind, by a short hash of that value. */
export type Past = Record<string, number>;

/**
 * A change to write to the log. Those with the same `removal` are undone together. `unhide` takes back the deletion
 * of an id that was never stored: a teammate's.
 */
export type Change = { removal?: string; past?: Past } & (
  | { op: 'put'; record: MemoryRecord }
  | { op: 'del' | 'unhide'; id: string }
);

/** A change as it was read, with its JSON. `other` changes no record: an `unhide`, or what a later version wrote. */
export type Entry = { json: string; past?: unknown } & (
  | { op: 'put'; id: string; record: Logged; removal?: string }
  | { op: 'del'; id: string; removal?: string }
  | { op: 'other'; unhides?: string }
);

/** Cannot occur inside a JSON string, where quotes are escaped. */
const ENTRY_START = /(?=\{"op":")/;

function parseEntry(json: string): Entry | undefined {
  const { op, id, record, removal, past } = parseJsonObject(json) ?? {};
  if (op === 'del') return isUsableId(id) ? { op, id, removal: textOf(removal), past, json } : undefined;
  if (op === 'unhide' && isUsableId(id)) return { op: 'other', unhides: id, past, json };
  if (op !== 'put') return typeof op === 'string' ? { op: 'other', json } : undefined;
  if (!isObject(record) || !isUsableId(record.id)) return undefined;
  return { op, id: record.id, record: record as Logged, removal: textOf(removal), past, json };
}

export const parseLine = (line: string): ParsedLine<Entry> => parseEntries(line, parseEntry, ENTRY_START);
