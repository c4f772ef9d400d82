import { formatTime } from '../../base/time.js';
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

/** The wider scope outlasts a merge, then the owner's own memory, then the newer. */
export function inOrderOfMerging(older: MemoryRecord, newer: MemoryRecord): [stays: MemoryRecord, goes: MemoryRecord] {
  const widerBy = BREADTH.indexOf(older.scope) - BREADTH.indexOf(newer.scope);
  const olderStays = widerBy === 0 ? newer.imported?.shared && !older.imported?.shared : widerBy > 0;
  return olderStays ? [older, newer] : [newer, older];
}

function reachAfterMerge(stays: MemoryRecord, goes: MemoryRecord): string {
  if (stays.scope === 'org') return 'It will be recalled in every project, by every agent.';
  if (stays.scope === 'agent') return `It will belong to agent ${stays.agentId}, in every project and session.`;
  const owner = goes.scope === 'agent' ? `Agent ${goes.agentId}` : 'That session';
  return `It will belong to the project, for all of its agents. ${owner} will no longer recall it in other projects.`;
}

function expiryAfterMerge(a: number | undefined, b: number | undefined): string {
  if (a && b) return `It will expire on the later of their dates, ${formatTime(Math.max(a, b))}.`;
  return `It will never expire, although one of the two was to expire on ${formatTime(a ?? b ?? 0)}.`;
}

/** What every surface says before it merges. */
export function mergeEffect(older: MemoryRecord, newer: MemoryRecord): string {
  const [stays, goes] = inOrderOfMerging(older, newer);
  const sentences = [
    'One memory is left, with this text and the tags, cues and pin of both.',
    stays.scope !== goes.scope && reachAfterMerge(stays, goes),
    stays.expiresAt !== goes.expiresAt && expiryAfterMerge(stays.expiresAt, goes.expiresAt),
    'Undo restores both.',
  ];
  return sentences.filter(Boolean).join(' ');
}
