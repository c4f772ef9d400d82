// Reads a Thrift log or JSONL export, a list of records, or the knowledge graph of the official MCP memory server.
import { isObject, isUsableId, parseJsonObject } from '../base/values.js';
import type { Fields } from '../memory/sources/exported.js';
import { parseLine } from '../memory/store/entries.js';
import type { Contents, Incoming, Skip } from './incoming.js';

type Row = Record<string, unknown>;

const trimmed = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');
const listOf = (value: unknown): unknown[] => (value == null ? [] : [value].flat());

/** Each fact names its entity, since it is recalled without the others. */
function factsOf(row: Row): Pick<Incoming, 'text' | 'tags'>[] | undefined {
  const [name, type] = [trimmed(row.name), trimmed(row.entityType)];
  if (name && (row.type === 'entity' || 'entityType' in row)) {
    const observations = listOf(row.observations).map((it) =>
      typeof it === 'string' ? it.trim() : JSON.stringify(it),
    );
    const texts = observations.filter(Boolean).map((observation) => `${name}: ${observation}`);
    const tags = [`entity:${name}`, ...(type ? [`type:${type}`] : [])];
    return (texts.length > 0 ? texts : [type ? `${name} (${type})` : name]).map((text) => ({ text, tags }));
  }
  const relation = [row.from, row.relationType, row.to].map(trimmed);
  const [from, verb = '', to] = relation;
  if (!relation.every(Boolean)) return undefined;
  return [{ text: `${from} ${verb.replaceAll('_', ' ')} ${to}`, tags: [`entity:${from}`, `entity:${to}`] }];
}

/** The rows of a file that is one JSON document, however it is laid out. */
function rowsOfDocument(text: string): unknown[] | undefined {
  const { value } = parseJsonObject(`{"value":${text}}`) ?? {};
  if (!isObject(value)) return Array.isArray(value) ? value : undefined;
  const rows = [value.entities, value.relations, value.memories].flatMap(listOf);
  return rows.length > 0 ? rows : [value];
}

/** Undefined if nothing in `text` is in a known format. */
export function readJson(text: string): Contents | undefined {
  const records = new Map<string, Incoming>();
  const deleted = new Set<string>();
  const facts: Incoming[] = [];
  const skipped: Skip[] = [];

  const put = (fields: Fields, line: number): void => {
    records.set(fields.id, { line, text: typeof fields.text === 'string' ? fields.text : '', fields });
    deleted.delete(fields.id);
  };
  const readRow = (row: Row, line: number): boolean => {
    const { op, id, record } = row;
    if (op === 'del' && isUsableId(id)) {
      records.delete(id);
      deleted.add(id);
    } else if (op === 'put' && isObject(record) && isUsableId(record.id)) put(record as Fields, line);
    else if (isUsableId(id) && typeof row.text === 'string') put(row as Fields, line);
    else {
      const found = factsOf(row);
      for (const fact of found ?? []) facts.push({ ...fact, line });
      return found !== undefined;
    }
    return true;
  };
  const read = (row: unknown, line: number): void => {
    if (isObject(row) && readRow(row, line)) return;
    skipped.push({ reason: 'unreadable', line, detail: 'not a memory, an entity or a relation' });
  };

  const document = rowsOfDocument(text);
  for (const row of document ?? []) read(row, 1);
  for (const [at, line] of document ? [] : text.split('\n').entries()) {
    const row = parseJsonObject(line);
    if (row) read(row, at + 1);
    else {
      const { entries, rejects } = parseLine(line);
      for (const { json } of entries) read(JSON.parse(json), at + 1);
      if (rejects.length > 0) skipped.push({ reason: 'unreadable', line: at + 1, detail: 'not JSON' });
    }
  }

  if (records.size + deleted.size + facts.length === 0 && skipped.length > 0) return undefined;
  const format = facts.length > 0 ? 'knowledge-graph' : 'log';
  return { format, memories: [...records.values(), ...facts], skipped, deletedIds: [...deleted] };
}
