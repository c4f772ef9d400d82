// Undoing reads the log itself, so no second copy of forgotten text exists, and `compact` erases all there is.
import type { Change, Entry } from './entries.js';
import { toRecord } from './record.js';

type Put = Extract<Entry, { op: 'put' }>;

/** Deletions that are undone together. */
export function removalOf(ids: Iterable<string>): Change[] {
  const removal = crypto.randomUUID().slice(0, 8);
  return [...ids].map((id) => ({ op: 'del', id, removal }));
}

/** The changes that reverse the latest removal that still stands. Empty if there is none. */
export function reversalOf(entries: Iterable<Entry>): Change[] {
  const stored = new Map<string, Put>();
  const removed = new Map<string, { removal: string; put?: Put }>();
  for (const entry of entries) {
    if (entry.op === 'put') {
      stored.set(entry.id, entry);
      removed.delete(entry.id);
    } else if (entry.op === 'del') {
      const { id, removal } = entry;
      if (removal && !removed.has(id)) removed.set(id, { removal, put: stored.get(id) });
      stored.delete(id);
    } else if (entry.unhides) removed.delete(entry.unhides);
  }
  const latest = [...removed.values()].at(-1)?.removal;
  return [...removed]
    .filter(([, { removal }]) => removal === latest)
    .map(([id, { put }]): Change => (put ? { op: 'put', record: toRecord(put.record) } : { op: 'unhide', id }));
}
