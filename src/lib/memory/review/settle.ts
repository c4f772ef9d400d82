// What the owner can do about a finding, besides forgetting. Each refuses a memory that changed since it was shown.
import { ThriftError } from '../../base/errors.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { deletionsOf } from '../forget.js';
import { type Decision, type MemoryPatch, patched, requireByPrefix } from '../memory-store.js';
import { refuseSecrets, requireText } from '../store/checks.js';
import type { Change } from '../store/entries.js';
import { hasExpired, type MemoryRecord } from '../store/record.js';
import type { OwnerView } from '../workspace.js';
import { combined } from './combined.js';
import { type Finding, inOrderOfMerging } from './finding.js';
import { review } from './review.js';

type Shown = Pick<MemoryRecord, 'id' | 'text'>;

const KEPT_KEYS = 20;

export function changedMeanwhile(): ThriftError {
  return new ThriftError(
    'conflict',
    'Another process changed this memory meanwhile, so nothing was saved. Look at it again first.',
  );
}

function current(db: Sqlite, { id, text }: Shown): MemoryRecord {
  const record = requireByPrefix(db, id);
  if (record.text === text) return record;
  throw changedMeanwhile();
}

export function checkedText(text: string): string {
  const checked = requireText(text).trim();
  refuseSecrets(checked, '"thrift remember --replace ID --allow-secret"');
  return checked;
}

/** Its age starts again, and it is revived if it had expired. */
function renewed(record: MemoryRecord, patch: MemoryPatch, now: number): MemoryRecord {
  return patched(record, { confirmedAt: now, expiresAt: hasExpired(record, now) ? null : undefined, ...patch }, now);
}

const put = (record: MemoryRecord): Change => ({ op: 'put', record });

function keepWith(view: OwnerView, shown: readonly Shown[], findings: readonly Finding[]): MemoryRecord[] {
  const lasting = findings.filter(({ kind }) => kind !== 'expired' && kind !== 'never-recalled');
  return view.store.write((db) => {
    const records = shown.map((memory) => {
      const record = current(db, memory);
      const keys = lasting.filter(({ memories }) => memories.some(({ id }) => id === record.id)).map(({ key }) => key);
      const kept = [...new Set([record.kept ?? [], keys].flat())].slice(-KEPT_KEYS);
      return renewed(record, { kept: keys.length > 0 ? kept : undefined }, view.now());
    });
    return { changes: records.map(put), result: records };
  });
}

/** Says that the finding's memories hold as they are, so that it is not shown again. */
export function keepFinding(view: OwnerView, finding: Finding): MemoryRecord[] {
  return keepWith(view, finding.memories, [finding]);
}

/** The same for memories named by id, whatever was found about them. */
export function keepMemories(view: OwnerView, idsOrPrefixes: readonly string[]): MemoryRecord[] {
  const records = view.store.read((db) => idsOrPrefixes.map((id) => requireByPrefix(db, id)));
  return keepWith(view, records, review(view, { allProjects: true, kinds: ['conflict', 'duplicate', 'missing-file'] }));
}

export function rewrite(view: OwnerView, memory: Shown, text: string): MemoryRecord {
  const patch = { text: checkedText(text) };
  return view.store.write((db) => {
    const record = renewed(current(db, memory), patch, view.now());
    return { changes: [put(record)], result: record };
  });
}

/** Leaves one memory with `text`, and removes the other. Undoing that removal restores both. */
export function mergePair(view: OwnerView, [older, newer]: readonly [Shown, Shown], text: string): MemoryRecord {
  const patch = { text: checkedText(text), confirmedAt: view.now() };
  const decide = (db: Sqlite): Decision<MemoryRecord> => {
    const [stays, goes] = inOrderOfMerging(current(db, older), current(db, newer));
    if (stays.id === goes.id) throw new ThriftError('invalid_arguments', 'A merge takes two memories. Name another.');
    const record = combined(stays, goes, patch, view.now());
    return { changes: [put(record), ...deletionsOf(db, view, [goes]).changes], result: record };
  };
  return view.store.undoably(() => view.store.write(decide));
}
