// Undoing reads the log itself, so no second copy of forgotten text exists, and `compact` erases all there is.
import { isDeepStrictEqual } from 'node:util';
import type { Change, Entry, Logged } from './entries.js';
import { DERIVED } from './past.js';
import { type MemoryRecord, toRecord } from './record.js';

/** A memory that a removal changed and kept, such as the one that a merge leaves. */
interface Rewrite {
  removal: string;
  before: Logged;
  after: Logged;
}

export interface Reversal {
  removal?: string;
  /** Empty if nothing of the removal still stands. */
  changes: Change[];
}

export const newRemoval = (): string => crypto.randomUUID().slice(0, 8);

/** Takes back the fields that still stand as the rewrite left them. Undefined if none does. */
function reverted({ before, after }: Rewrite, current: Logged, now: number): MemoryRecord | undefined {
  const names = Object.keys({ ...before, ...after }).filter(
    (name) =>
      !DERIVED.includes(name) &&
      !isDeepStrictEqual(before[name], after[name]) &&
      isDeepStrictEqual(current[name], after[name]),
  );
  if (names.length === 0) return undefined;
  const record = toRecord({ ...current, ...Object.fromEntries(names.map((name) => [name, before[name]])) });
  return { ...record, updatedAt: Math.max(now, record.updatedAt + 1) };
}

/** What reverses `wanted`, or else the latest removal that still stands. */
export function reversalOf(entries: Iterable<Entry>, now: number, wanted?: string): Reversal {
  const stored = new Map<string, Logged>();
  const removed = new Map<string, { removal: string; record?: Logged }>();
  const rewrites: Rewrite[] = [];
  for (const entry of entries) {
    if (entry.op === 'put') {
      const { id, removal, record } = entry;
      const before = stored.get(id);
      if (removal && before) rewrites.push({ removal, before, after: record });
      removed.delete(id);
      stored.set(id, record);
    } else if (entry.op === 'del') {
      const { id, removal } = entry;
      if (removal && !removed.has(id)) removed.set(id, { removal, record: stored.get(id) });
      stored.delete(id);
    } else if (entry.unhides) removed.delete(entry.unhides);
  }
  const chosen = wanted ?? [...removed.values()].at(-1)?.removal;
  const revivals = [...removed]
    .filter(([, { removal }]) => removal === chosen)
    .map(([id, { record }]): Change => (record ? { op: 'put', record: toRecord(record) } : { op: 'unhide', id }));
  const earlierForm = (rewrite: Rewrite): MemoryRecord | undefined => {
    const { before, after } = rewrite;
    const current = stored.get(before.id);
    const isOvertaken = current?.text !== after.text && current?.text !== before.text;
    // Both halves of a merge come back, and words that were written since stay beside them.
    if (isOvertaken && revivals.length > 0) return toRecord({ ...before, id: crypto.randomUUID() });
    return current && reverted(rewrite, current, now);
  };
  const records = rewrites.flatMap((rewrite) => (rewrite.removal === chosen && earlierForm(rewrite)) || []);
  return { removal: chosen, changes: [...records.map((record): Change => ({ op: 'put', record })), ...revivals] };
}
