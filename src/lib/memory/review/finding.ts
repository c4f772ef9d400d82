import type { MemoryRecord } from '../store/record.js';

/** Those that can mislead an agent come first. */
export const FINDING_KINDS = ['conflict', 'missing-file', 'duplicate', 'expired', 'never-recalled'] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

export interface Finding {
  kind: FindingKind;
  /** For a person, such as `These differ in a number`. */
  reason: string;
  /** Noted on its memories when the owner keeps them. */
  key: string;
  /** One, or the older and the newer of a pair. */
  memories: [MemoryRecord] | [older: MemoryRecord, newer: MemoryRecord];
  /** For `missing-file`. */
  files?: string[];
}

const BREADTH = ['session', 'agent', 'project', 'org'];

/** The newer outlasts a merge, unless the older has the wider scope. */
export function inOrderOfMerging(older: MemoryRecord, newer: MemoryRecord): [stays: MemoryRecord, goes: MemoryRecord] {
  return BREADTH.indexOf(older.scope) > BREADTH.indexOf(newer.scope) ? [older, newer] : [newer, older];
}
