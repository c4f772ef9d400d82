// Keeping the store true: review, and changes to many memories at once.
import { ThriftError } from '../base/errors.js';
import { requireTime } from '../base/time.js';
import { stampOf, statOrNothing } from '../disk/files.js';
import { forgetShown, undoRemoval } from '../memory/forget.js';
import { recordsWithIds } from '../memory/index/record-reader.js';
import { type MemoryPatch, patched } from '../memory/memory-store.js';
import type { Finding } from '../memory/review/finding.js';
import { review } from '../memory/review/review.js';
import { keepFinding, mergePair } from '../memory/review/settle.js';
import type { MemoryRecord } from '../memory/store/record.js';
import type { OwnerView } from '../memory/workspace.js';
import { plural } from '../text/display.js';
import { hashText } from '../text/fingerprint.js';
import type { BulkAction, Shown } from './views.js';

/** What is found also depends on the meter, the clock and the projects' files, which may lag this long. */
const REVIEWED_MS = 300_000;

const PATCHES: Readonly<Record<Exclude<BulkAction, 'expire' | 'delete'>, [MemoryPatch, done: string]>> = {
  pin: [{ pinned: true }, 'Pinned'],
  unpin: [{ pinned: false }, 'Unpinned'],
  disable: [{ disabled: true }, 'Disabled'],
  enable: [{ disabled: false }, 'Enabled'],
};

export const findingId = ({ kind, key, memories }: Finding): string =>
  [kind, key, ...memories.map(({ id }) => id)].join(' ');

const memories = (count: number): string => plural(count, 'memory', 'memories');

function expiryFrom(typed: string): [MemoryPatch, done: string] {
  if (typed.trim() === '') return [{ expiresAt: null }, 'Lifted the expiry of'];
  const expiresAt = requireTime('The expiry', typed, 'after', Date.now());
  if (expiresAt > Date.now()) return [{ expiresAt }, 'Set the expiry of'];
  throw new ThriftError('invalid_time', `${typed.trim()} has passed. Give a later time, or disable the memory.`);
}

/** Each change returns what it did, in words. */
export class Upkeep {
  private reviewed: { stamp: string; findings: Finding[] } | undefined;

  constructor(private readonly view: OwnerView) {}

  /** Of all projects. It compares every memory with its neighbours, so the result is kept while the store stands. */
  findings(): Finding[] {
    const stats = statOrNothing(this.view.store.path ?? '');
    const stamp = `${stats && stampOf(stats)} ${Math.floor(Date.now() / REVIEWED_MS)}`;
    if (this.reviewed?.stamp !== stamp) this.reviewed = { stamp, findings: review(this.view, { allProjects: true }) };
    return this.reviewed.findings;
  }

  keep(id: string): string {
    return `Kept ${memories(keepFinding(this.view, this.finding(id)).length)}.`;
  }

  merge(id: string, text: string): string {
    const [older, newer = older] = this.finding(id).memories;
    mergePair(this.view, [older, newer], text);
    return 'Merged the two into one.';
  }

  /** A memory that has gone or was rewritten since it was shown is left alone. An empty `expires` lifts the expiry. */
  changeAll(shown: readonly Shown[], action: BulkAction, expires = ''): string {
    const hashes = new Map(shown.map(({ id, textHash }) => [id, textHash]));
    const asShown = (records: MemoryRecord[]): MemoryRecord[] =>
      records.filter(({ id, text }) => hashes.get(id) === hashText(text));
    const report = (done: string, count: number): string =>
      `${done} ${memories(count)}.${count < hashes.size ? ` Left ${memories(hashes.size - count)} that another process had changed.` : ''}`;
    const { store } = this.view;
    if (action === 'delete') {
      const doomed = asShown(store.read((db) => recordsWithIds(db, [...hashes.keys()])));
      return report('Deleted', forgetShown(this.view, doomed).length);
    }
    const [patch, done] = action === 'expire' ? expiryFrom(expires) : PATCHES[action];
    return store.write((db) => {
      const records = asShown(recordsWithIds(db, [...hashes.keys()])).map((record) =>
        patched(record, patch, Date.now()),
      );
      return { changes: records.map((record) => ({ op: 'put', record })), result: report(done, records.length) };
    });
  }

  undoDeletion(): string {
    return `Brought back ${memories(undoRemoval(this.view).length)}.`;
  }

  private finding(id: string): Finding {
    const found = this.findings().find((finding) => findingId(finding) === id);
    if (found) return found;
    throw new ThriftError('conflict', 'Another process changed this memory meanwhile. Review it again.');
  }
}
