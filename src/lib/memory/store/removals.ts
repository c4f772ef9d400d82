// Undoing reads the log itself, so no second copy of forgotten text exists, and `compact` erases all there is.
import type { Change, Entry } from './entries.js';
import { type MemoryRecord, toRecord } from './record.js';

type Put = Extract<Entry, { op: 'put' }>;

/** Deletions that are undone together, and with them the rewriting of a memory that `takesTheirPlace`. */
export function removalOf(ids: Iterable<string>, takesTheirPlace?: MemoryRecord): Change[] {
  const removal = crypto.randomUUID().slice(0, 8);
  const deletions = [...ids].map((id): Change => ({ op: 'del', id, removal }));
  return takesTheirPlace ? [{ op: 'put', record: takesTheirPlace, removal }, ...deletions] : deletions;
}

/** The changes that reverse the latest removal that still stands. Empty if there is none. */
export function reversalOf(entries: Iterable<Entry>): Change[] {
  const stored = new Map<string, Put>();
  const removed = new Map<string, { removal: string; put?: Put }>();
  for (const entry of entries) {
    if (entry.op === 'put') {
      const { id, removal } = entry;
      removed.delete(id);
      if (removal && stored.has(id)) removed.set(id, { removal, put: stored.get(id) });
      stored.set(id, entry);
    } else if (entry.op === 'del') {
      const { id, removal } = entry;
      if (stored.has(id)) removed.delete(id);
      if (removal && !removed.has(id)) removed.set(id, { removal, put: stored.get(id) });
      stored.delete(id);
    } else if (entry.unhides) removed.delete(entry.unhides);
  }
  const latest = [...removed.values()].at(-1)?.removal;
  return [...removed]
    .filter(([, { removal }]) => removal === latest)
    .map(([id, { put }]): Change => (put ? { op: 'put', record: toRecord(put.record) } : { op: 'unhide', id }));
}
