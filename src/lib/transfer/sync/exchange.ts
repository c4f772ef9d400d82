// What both directions of a sync share.
import { isDeepStrictEqual } from 'node:util';
import type { MemoryStore } from '../../memory/memory-store.js';
import type { Version } from '../../memory/store/past.js';
import { shortId } from '../../memory/store/record.js';
import { preview } from '../../text/display.js';
import type { Remote } from './remote.js';
import type { Sides, SyncState } from './state.js';

/** A batch holds the store's lock, or fills one file of the remote. */
const BATCH_SIZE = 1000;

export interface SyncCounts {
  added: number;
  updated: number;
  removed: number;
}

export interface SyncReport {
  /** Without any credentials. */
  remote: string;
  received: SyncCounts;
  sent: SyncCounts;
  /** Each losing text, and the disabled memory that keeps it. */
  conflicts: { id: string; keptAs: string; text: string }[];
  /** Facts that two machines had each stored, and that are now one memory each. */
  merged: number;
  /** Memories that stayed here because they seem to hold a secret. */
  secrets: { id: string; kind: string }[];
  /** How many memories have changes that wait because their project is off. */
  waiting: number;
  warnings: string[];
}

export interface Exchange {
  store: MemoryStore;
  state: SyncState;
  remote: Remote;
  /** Its address is not the one used last. */
  isNewRemote: boolean;
  report: SyncReport;
  now: number;
  /** Whether the memory's project is off. It is then counted as waiting. */
  mustWait(sides: Sides): boolean;
  /** Called on long runs only. */
  onProgress?: (done: number, total: number) => void;
}

export const noCounts = (): SyncCounts => ({ added: 0, updated: 0, removed: 0 });

export function describeConflict({ id, keptAs, text }: SyncReport['conflicts'][number]): string {
  return `Two machines changed ${shortId(id)}. The losing text is kept as the disabled memory ${shortId(keptAs)}: ${preview(text)}`;
}

/** A version that has only seen more is no change to its owner. */
export function count(counts: SyncCounts, before: Version | undefined, after: Version): void {
  if (isDeepStrictEqual(before?.value, after.value)) return;
  if (after.value) counts[before?.value ? 'updated' : 'added']++;
  else if (before?.value) counts.removed++;
}

export function* batchesOf(ids: readonly string[], onProgress?: Exchange['onProgress']): Generator<string[]> {
  for (let done = 0; done < ids.length; done += BATCH_SIZE) {
    yield ids.slice(done, done + BATCH_SIZE);
    if (ids.length > BATCH_SIZE) onProgress?.(Math.min(done + BATCH_SIZE, ids.length), ids.length);
  }
}
