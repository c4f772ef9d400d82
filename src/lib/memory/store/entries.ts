import { isObject, isUsableId, parseJsonObject, textOf } from '../../base/values.js';
import { type ParsedLine, parseEntries } from '../../disk/parse-line.js';
import type { MemoryRecord } from './record.js';

/**
 * A change to write to the log. Those with the same `removal` are undone together. `unhide` takes back the deletion
 * of an id that was never stored: a teammate's.
 */
export type Change =
  | { op: 'put'; record: MemoryRecord; removal?: string }
  | { op: 'del'; id: string; removal?: string }
  | { op: 'unhide'; id: string };

/** A change as it was read, with its JSON. `other` changes no record: an `unhide`, or what a later version wrote. */
export type Entry = { json: string } & (
  | { op: 'put'; id: string; record: Record<string, unknown> & { id: string }; removal?: string }
  | { op: 'del'; id: string; removal?: string }
  | { op: 'other'; unhides?: string }
);

/** Cannot occur inside a JSON string, where quotes are escaped. */
const ENTRY_START = /(?=\{"op":")/;

function parseEntry(json: string): Entry | undefined {
  const { op, id, record, removal } = parseJsonObject(json) ?? {};
  if (op === 'del') return isUsableId(id) ? { op, id, removal: textOf(removal), json } : undefined;
  if (op === 'unhide' && isUsableId(id)) return { op: 'other', unhides: id, json };
  if (op !== 'put') return typeof op === 'string' ? { op: 'other', json } : undefined;
  if (!isObject(record) || !isUsableId(record.id)) return undefined;
  return { op, id: record.id, record: record as typeof record & { id: string }, removal: textOf(removal), json };
}

export const parseLine = (line: string): ParsedLine<Entry> => parseEntries(line, parseEntry, ENTRY_START);
