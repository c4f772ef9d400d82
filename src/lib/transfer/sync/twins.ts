// One fact that was remembered on two machines has two ids. Forgetting one would leave the other.
import { grouped } from '../../base/values.js';
import { LIST } from '../../disk/sql-lists.js';
import { deletionsOf } from '../../memory/forget.js';
import { recordsWithIds, selectRecords } from '../../memory/index/record-reader.js';
import { combined } from '../../memory/review/combined.js';
import { inOrderOfMerging } from '../../memory/review/finding.js';
import type { Change } from '../../memory/store/entries.js';
import type { MemoryRecord } from '../../memory/store/record.js';
import { canonicalText, fingerprintOf } from '../../text/fingerprint.js';
import { isSameOwner } from '../identity.js';
import { batchesOf, type Exchange } from './exchange.js';

/** The older stays. Every machine must choose the same one, or each could delete the other's. */
function staysAndGoes(a: MemoryRecord, b: MemoryRecord): [stays: MemoryRecord, goes: MemoryRecord] {
  const isOlder = a.createdAt === b.createdAt ? a.id < b.id : a.createdAt < b.createdAt;
  return isOlder ? inOrderOfMerging(b, a) : inOrderOfMerging(a, b);
}

/** Merges each memory that has just arrived with one that says the same and has not been sent yet. */
export function joinTwins({ store, state, report, now }: Exchange, arrivedIds: ReadonlySet<string>): void {
  for (const ids of batchesOf(arrivedIds.size > 0 ? state.idsNeverSent() : [])) {
    report.merged += store.write((db) => {
      const unsent = recordsWithIds(db, ids);
      const fingerprints = JSON.stringify(unsent.map(({ text }) => fingerprintOf(text)));
      const alike = selectRecords(db, `WHERE fingerprint IN ${LIST}`, fingerprints);
      const arrived = alike.filter(({ id }) => arrivedIds.has(id));
      const arrivals = grouped(arrived, ({ text }) => canonicalText(text));
      const pairs = unsent.flatMap((own) => {
        const sameText = arrivals.get(canonicalText(own.text)) ?? [];
        const at = sameText.findIndex((arrival) => !own.disabled && !arrival.disabled && isSameOwner(own, arrival));
        return at < 0 ? [] : sameText.splice(at, 1).map((twin) => staysAndGoes(own, twin));
      });
      const kept = pairs.map(([stays, goes]): Change => ({ op: 'put', record: combined(stays, goes, {}, now) }));
      const gone = pairs.map(([, goes]) => goes);
      return { changes: [...kept, ...deletionsOf(db, { store }, gone).changes], result: pairs.length };
    });
  }
}
