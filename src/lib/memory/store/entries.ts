import { isObject, isUsableId, parseJsonObject } from '../../base/values.js';
import { type ParsedLine, parseEntries } from '../../disk/parse-line.js';
import type { MemoryRecord } from './record.js';

/** A change to write to the log. */
export type Change = { op: 'put'; record: MemoryRecord } | { op: 'del'; id: string };

/** A change as it was read, with its JSON. `other` is an operation of a later version: ignored, but kept. */
export type Entry = { json: string } & (
  | { op: 'put'; id: string; record: Record<string, unknown> & { id: string } }
  | { op: 'del'; id: string }
  | { op: 'other' }
);

/** Cannot occur inside a JSON string, where quotes are escaped. */
const ENTRY_START = /(?=\{"op":")/;

function parseEntry(json: string): Entry | undefined {
  const { op, id, record } = parseJsonObject(json) ?? {};
  if (op === 'del') return isUsableId(id) ? { op, id, json } : undefined;
  if (op !== 'put') return typeof op === 'string' ? { op: 'other', json } : undefined;
  if (!isObject(record) || !isUsableId(record.id)) return undefined;
  return { op, id: record.id, record: record as typeof record & { id: string }, json };
}

export const parseLine = (line: string): ParsedLine<Entry> => parseEntries(line, parseEntry, ENTRY_START);
