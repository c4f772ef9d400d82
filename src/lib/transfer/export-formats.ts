// The two forms of an export, each as a list of parts that a later export can add to, change and remove from.
import { ThriftError } from '../base/errors.js';
import { parseJsonObject } from '../base/values.js';
import { EXPORT_HEADER, type Fields, formatCopy, parseExported } from '../memory/sources/exported.js';
import { parseLine } from '../memory/store/entries.js';
import type { MemoryRecord } from '../memory/store/record.js';
import { requireKnownVersion } from './read-markdown.js';

export const EXPORT_FORMATS = ['markdown', 'jsonl'] as const;

export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** A memory, or a line that belongs to none. */
export interface Part {
  lines: string[];
  memory?: { text: string; fields: Fields };
}

export interface Layout {
  /** What a new file starts with. */
  opening: Part[];
  partOf(record: MemoryRecord): Part;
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
  };
}

function markdownPart(text: string, fields: Fields): Part {
  return { lines: formatCopy(text, fields), memory: { text, fields } };
}

const markdown: Layout = {
  opening: OPENING.map((line) => ({ lines: [line] })),
  partOf: (record) => markdownPart(record.text, fieldsOf(record)),
  parse(text, file) {
    const exported = parseExported(text.replace(/\n$/, ''));
    if (!exported) throw notAnExport(file);
    requireKnownVersion(exported, file);
    const numbered = [
      ...exported.otherLines.map(({ number, text: line }) => ({ number, part: { lines: [line] } })),
      ...exported.copies.map((copy) => ({ number: copy.from, part: markdownPart(copy.text, copy.fields) })),
    ];
    return numbered.sort((a, b) => a.number - b.number).map(({ part }) => part);
  },
};

/** The format of the store's own log, so an export can also serve as a store. */
const jsonl: Layout = {
  opening: [],
  partOf: (record) => ({
    lines: [JSON.stringify({ op: 'put', record })],
    memory: { text: record.text, fields: { ...record } },
  }),
  parse(text, file) {
    const lines = text.split('\n').filter((line) => line.trim() !== '');
    if (!parseJsonObject(lines[0] ?? '')?.op) throw notAnExport(file);
    return lines.map((line) => {
      const [entry, ...glued] = parseLine(line).entries;
      const record = entry?.op === 'put' && glued.length === 0 ? entry.record : undefined;
      return { lines: [line], memory: record && { text: String(record.text), fields: record } };
    });
  },
};

export const LAYOUTS: Record<ExportFormat, Layout> = { markdown, jsonl };
