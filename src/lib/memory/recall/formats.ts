import { printable } from '../../text/display.js';
import { withAge } from '../store/age.js';
import { type MemoryRecord, shortId } from '../store/record.js';
import type { RecalledMemory } from './merge.js';

/** Looks up the stored memory behind a recalled one. */
export type RecordLookup = (id: string) => MemoryRecord | undefined;

/** How a surface emits a slice. */
export interface SliceFormat {
  /** Never called with an empty list. */
  render(memories: readonly RecalledMemory[], recordOf: RecordLookup): string;
  /** About what each memory adds to its text. Packing starts from this and then counts exactly. */
  tokensPerMemory: number;
}

function labelOf(memory: RecalledMemory, previous: RecalledMemory | undefined): string {
  if (memory.source?.path === previous?.source?.path) return memory.source ? '\n' : '';
  return `${previous ? '\n' : ''}[${memory.source?.path ?? 'memories'}]\n`;
}

/** Stored memories as bullets, and lines of a file under its name. Safe for a terminal. */
export const TEXT_FORMAT: SliceFormat = {
  render: (memories) =>
    printable(
      memories
        .map((memory, at) => `${labelOf(memory, memories[at - 1])}${memory.source ? '' : '- '}${withAge(memory)}\n`)
        .join('')
        .replaceAll('\r\n', '\n'),
    ),
  tokensPerMemory: 2,
};

export const COMPACT_JSON_FORMAT: SliceFormat = {
  render: (memories) => JSON.stringify(memories.map(({ id, text, age }) => ({ id: shortId(id), text, age }))),
  tokensPerMemory: 14,
};

/** A recalled memory with the fields of its record, if it has one. */
export function withRecord(
  memory: RecalledMemory,
  recordOf: RecordLookup,
): RecalledMemory & Partial<Omit<MemoryRecord, 'pinned'>> {
  return { ...(memory.source ? undefined : recordOf(memory.id)), ...memory } as RecalledMemory;
}

/** Whole records, less the project, which is the caller's own and would double their size. */
export const RECORDS_JSON_FORMAT: SliceFormat = {
  render: (memories, recordOf) =>
    JSON.stringify(memories.map((memory) => ({ ...withRecord(memory, recordOf), project: undefined }))),
  tokensPerMemory: 65,
};
