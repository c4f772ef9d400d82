import { type MemoryPatch, patched } from '../memory-store.js';
import { type MemoryRecord, retiredBy } from '../store/record.js';

/** `stays` with the tags, cues and pin of both. It lasts as long as either would have. */
export function combined(stays: MemoryRecord, goes: MemoryRecord, patch: MemoryPatch, now: number): MemoryRecord {
  const union = (listOf: (record: MemoryRecord) => string[] | undefined): string[] | undefined => {
    const all = new Set([stays, goes].flatMap((record) => listOf(record) ?? []));
    return all.size > 0 ? [...all] : undefined;
  };
  const shared = {
    tags: union(({ tags }) => tags),
    cues: union(({ cues }) => cues?.split(/\s+/))?.join(' '),
    retires: union(retiredBy),
    pinned: stays.pinned || goes.pinned,
    expiresAt: stays.expiresAt && goes.expiresAt ? Math.max(stays.expiresAt, goes.expiresAt) : null,
  };
  return patched(stays, { ...shared, ...patch }, now);
}
