// One fact that was remembered on two machines has two ids. Forgetting one would leave the other.
import { LIST } from '../../disk/sql-lists.js';
import { recordsWithIds, selectRecords } from '../../memory/index/record-reader.js';
import { combined } from '../../memory/review/settle.js';
import type { Change } from '../../memory/store/entries.js';
import type { MemoryRecord } from '../../memory/store/record.js';
import { canonicalText, fingerprintOf } from '../../text/fingerprint.js';
import { isSameOwner } from '../identity.js';
import { batchesOf, type Exchange } from './exchange.js';

function areTwins(a: MemoryRecord, b: MemoryRecord): boolean {
  return !a.disabled && !b.disabled && isSameOwner(a, b) && canonicalText(a.text) === canonicalText(b.text);
}

/** Every machine must choose the same one to stay, or each could delete the other's. */
const olderFirst = (a: MemoryRecord, b: MemoryRecord): number => a.createdAt - b.createdAt || (a.id < b.id ? -1 : 1);

/** Merges each memory that has just arrived with one that says the same and has not been sent yet. */
export function joinTwins({ store, state, report, now }: Exchange, arrivedIds: ReadonlySet<string>): void {
  for (const ids of batchesOf(arrivedIds.size > 0 ? state.idsNeverSent() : [])) {
    report.merged += store.write((db) => {
      const unsent = recordsWithIds(db, ids);
      const fingerprints = JSON.stringify(unsent.map(({ text }) => fingerprintOf(text)));
      const arrivals = new Set(
        selectRecords(db, `WHERE fingerprint IN ${LIST}`, fingerprints).filter(({ id }) => arrivedIds.has(id)),
      );
      const changes = unsent.flatMap((own): Change[] => {
        const twin = [...arrivals].find((arrival) => areTwins(own, arrival));
        if (!twin) return [];
        arrivals.delete(twin);
        const [stays, goes] = [own, twin].sort(olderFirst) as [MemoryRecord, MemoryRecord];
        return [
          { op: 'put', record: combined(stays, goes, {}, now) },
          { op: 'del', id: goes.id },
        ];
      });
      return { changes, result: changes.length / 2 };
    });
  }
}
