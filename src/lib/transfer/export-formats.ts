// The two forms of an export, each as a list of parts that a later export can add to, change and remove from.
import { ThriftError } from '../base/errors.js';
import { parseJsonObject } from '../base/values.js';
import {
  EXPORT_HEADER,
  type Fields,
  formatComment,
  formatCopy,
  formatItem,
  parseExported,
  sumOf,
} from '../memory/sources/exported.js';
import { parseLine } from '../memory/store/entries.js';
import type { MemoryRecord } from '../memory/store/record.js';
import { derivedId } from './identity.js';
import { forgottenIn, requireKnownVersion } from './read-markdown.js';

export const EXPORT_FORMATS = ['markdown', 'jsonl'] as const;

export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportedMemory {
  text: string;
  fields: Fields;
}

/** A memory, or a line that belongs to none. */
export interface Part {
  lines: string[];
  memory?: ExportedMemory;
  /** A second text that stood under a memory's id. The lines hold it as an item of its own. */
  rival?: ExportedMemory;
  forgotten?: string[];
}

export interface Layout {
  /** What a new file starts with. */
  opening: Part[];
  /** `text` is an edit that stays in place of the record's own. */
  partOf(record: MemoryRecord, text?: string): Part;
  /** Keeps the words, apart from the memory that they were an edit of. */
  partDetached(memory: ExportedMemory): Part;
  partsForgetting(ids: string[]): Part[];
  /** Throws if `text` is not an export in this format. */
  parse(text: string, file: string): Part[];
}

const OPENING = [
  EXPORT_HEADER,
  '# Memories',
  '',
  '<!-- Edit or delete an item together with the comment below it. Plain items can be added too. -->',
  '',
];

function notAnExport(file: string): ThriftError {
  return new ThriftError('not_an_export', `${file} exists and is not an export in this format. Name another file.`);
}

/** Fields at their usual value are left out, to keep the comments short. */
function fieldsOf(record: MemoryRecord): Fields {
  const { id, scope, text, tokens: _tokens, tags, pinned, disabled, createdAt, updatedAt, ...rest } = record;
  return {
    id,
    scope: scope === 'project' ? undefined : scope,
    tags: tags?.length ? tags : undefined,
    pinned: pinned || undefined,
    disabled: disabled || undefined,
    ...rest,
    imported: undefined,
    firstId: undefined,
    // A list item cannot show it, and 0.0.7 stored files with their final newline.
    padding:
      text === text.trim() ? undefined : [text.slice(0, -text.trimStart().length), text.slice(text.trimEnd().length)],
    createdAt,
    updatedAt: updatedAt === createdAt ? undefined : updatedAt,
    sum: sumOf(text),
  };
}

function markdownPart(text: string, fields: Fields): Part {
  return { lines: formatCopy(text, fields), memory: { text, fields } };
}

const markdown: Layout = {
  opening: OPENING.map((line) => ({ lines: [line] })),
  partOf: (record, text = record.text) => markdownPart(text, fieldsOf(record)),
  partDetached: ({ text }) => ({ lines: formatItem(text) }),
  partsForgetting: (ids) => (ids.length > 0 ? [{ lines: [formatComment('forgotten', ids)], forgotten: ids }] : []),
  parse(text, file) {
    const exported = parseExported(text.replace(/\n$/, ''));
    if (!exported) throw notAnExport(file);
    requireKnownVersion(exported, file);
    const numbered = [
      ...exported.otherLines.map(({ number, text: line }) => ({
        number,
        part: { lines: [line], forgotten: forgottenIn(line) },
      })),
      ...exported.copies.map((copy) => ({ number: copy.from, part: markdownPart(copy.text, copy.fields) })),
      ...exported.rivals.map((rival) => ({ number: rival.from, part: { lines: formatItem(rival.text), rival } })),
    ];
    return numbered.sort((a, b) => a.number - b.number).map(({ part }) => part);
  },
};

function jsonPart(text: string, fields: Fields): Part {
  return { lines: [JSON.stringify({ op: 'put', record: { ...fields, text } })], memory: { text, fields } };
}

/** The format of the store's own log, so an export can also serve as a store. */
const jsonl: Layout = {
  opening: [],
  partOf: (record, text = record.text) => jsonPart(text, { ...record }),
  partDetached: ({ text, fields }) => jsonPart(text, { ...fields, id: derivedId(fields.id, text) }),
  partsForgetting: (ids) => ids.map((id) => ({ lines: [JSON.stringify({ op: 'del', id })], forgotten: [id] })),
  parse(text, file) {
    const lines = text.split('\n').filter((line) => line.trim() !== '');
    if (!parseJsonObject(lines[0] ?? '')?.op) throw notAnExport(file);
    return lines.map((line) => {
      const [entry, ...glued] = parseLine(line).entries;
      const record = entry?.op === 'put' && glued.length === 0 ? entry.record : undefined;
      const forgotten = entry?.op === 'del' && glued.length === 0 ? [entry.id] : undefined;
      return { lines: [line], memory: record && { text: String(record.text), fields: record }, forgotten };
    });
  },
};

export const LAYOUTS: Record<ExportFormat, Layout> = { markdown, jsonl };
