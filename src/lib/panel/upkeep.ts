// What both panels do to memories: review them, change them, and undo that.
import { ThriftError } from '../base/errors.js';
import { stampOf, statOrNothing } from '../disk/files.js';
import { forgetShown } from '../memory/forget.js';
import { recordsWithIds, selectRecords } from '../memory/index/record-reader.js';
import { type MemoryPatch, patched } from '../memory/memory-store.js';
import type { Finding } from '../memory/review/finding.js';
import { review } from '../memory/review/review.js';
import { changedMeanwhile, keepFinding, mergePair } from '../memory/review/settle.js';
import { requireExpiry } from '../memory/store/checks.js';
import { type MemoryRecord, shortId } from '../memory/store/record.js';
import type { OwnerView } from '../memory/workspace.js';
import { plural, preview } from '../text/display.js';
import { hashText } from '../text/fingerprint.js';
import type { Edit, Owner } from './owner.js';
import type { BulkAction, LastChange, Shown } from './views.js';

/** What is found also depends on the meter and the projects' files, which may lag this long. */
const REVIEWED_MS = 300_000;
const CHANGES_KEPT = 100;
const QUOTED_CHARACTERS = 40;

const PATCHES: Readonly<Record<Exclude<BulkAction, 'expire' | 'delete'>, [MemoryPatch, done: string]>> = {
  pin: [{ pinned: true }, 'Pinned'],
  unpin: [{ pinned: false }, 'Unpinned'],
  disable: [{ disabled: true }, 'Disabled'],
  enable: [{ disabled: false }, 'Enabled'],
};

type Named = Pick<MemoryRecord, 'id' | 'text'>;

export const findingId = ({ kind, key, memories }: Finding): string =>
  [kind, key, ...memories.map(({ id }) => id)].join(' ');

const memories = (count: number): string => plural(count, 'memory', 'memories');

function expiryFrom(typed: string): [MemoryPatch, done: string] {
  const expiresAt = requireExpiry(typed.trim() || 'never', Date.now());
  return [{ expiresAt }, expiresAt === null ? 'Lifted the expiry of' : 'Set the expiry of'];
}

function reportOf(done: string, changed: readonly Named[], askedCount: number): string {
  const [only] = askedCount === 1 ? changed : [];
  if (only) return `${done} ${shortId(only.id)}.`;
  const left = `Left ${memories(askedCount - changed.length)} that another process had changed.`;
  return [changed.length > 0 && `${done} ${memories(changed.length)}.`, changed.length < askedCount && left]
    .filter(Boolean)
    .join(' ');
}

/** Each change returns what it did, in words. */
export class Upkeep {
  private reviewed: { stamp?: string; until: number; findings: Finding[] } | undefined;
  /** This panel's own, oldest first, each with the inode of the log that it was written to. */
  private changes: (LastChange & { inode?: number })[] = [];

  constructor(
    private readonly view: OwnerView,
    private readonly owner: Owner,
  ) {}

  /** Whether time alone has outdated the findings, as when a memory has expired. */
  get isReviewDue(): boolean {
    return Date.now() >= (this.reviewed?.until ?? Number.POSITIVE_INFINITY);
  }

  /** Of all projects. It compares every memory with its neighbours, so the result is kept while the store stands. */
  findings(): Finding[] {
    const stats = statOrNothing(this.view.store.path ?? '');
    const stamp = stats && stampOf(stats);
    if (!this.reviewed || this.reviewed.stamp !== stamp || this.isReviewDue) {
      const now = Date.now();
      const [next] = this.view.store.read((db) =>
        selectRecords(db, 'WHERE expiresAt > ? ORDER BY expiresAt LIMIT 1', now),
      );
      const until = Math.min(now + REVIEWED_MS, next?.expiresAt ?? Number.POSITIVE_INFINITY);
      this.reviewed = { stamp, until, findings: review(this.view, { allProjects: true }) };
    }
    return this.reviewed.findings;
  }

  keep(id: string): string {
    const finding = this.findings().find((each) => findingId(each) === id);
    if (!finding) throw changedMeanwhile();
    return `Kept ${memories(this.undoably('Kept', () => keepFinding(this.view, finding)).length)}.`;
  }

  edit(id: string, edit: Edit): string {
    const saved = this.undoably('Edited', () => [this.owner.edit(id, edit)]);
    return reportOf('Saved', saved, 1);
  }

  merge(shown: readonly Shown[], text: string): string {
    const [older, newer] = this.asShown(shown);
    if (!older || !newer) throw changedMeanwhile();
    this.undoably('Merged two into', () => [mergePair(this.view, [older, newer], text)]);
    return 'Merged the two into one.';
  }

  /** A memory that has gone or was rewritten since it was shown is left alone. An empty `expires` lifts the expiry. */
  changeAll(shown: readonly Shown[], action: BulkAction, expires = ''): string {
    if (action === 'delete') {
      const deleted = this.undoably('Deleted', () => forgetShown(this.view, this.asShown(shown)));
      return reportOf('Deleted', deleted, shown.length);
    }
    const [patch, done] = action === 'expire' ? expiryFrom(expires) : PATCHES[action];
    const changed = this.undoably(done, () =>
      this.view.store.write(() => {
        const records = this.asShown(shown).map((record) => patched(record, patch, Date.now()));
        return { changes: records.map((record) => ({ op: 'put', record })), result: records };
      }),
    );
    return reportOf(done, changed, shown.length);
  }

  /** What `undo` would take back. Compacting replaces the log, and makes all before it final. */
  lastChange(): LastChange | undefined {
    const logInode = this.logInode();
    this.changes = this.changes.filter(({ inode }) => inode === logInode);
    return this.changes.at(-1);
  }

  /** @param removal of the change that the owner was shown, since another tab may have made a later one. */
  undo(removal = this.lastChange()?.removal): string {
    const change = this.changes.find((each) => each.removal === removal);
    if (!change) {
      const advice = '"thrift forget --undo" brings back what was removed elsewhere.';
      throw new ThriftError('nothing_to_undo', `This panel has no change to undo. ${advice}`);
    }
    const { changes } = this.view.store.undo(Date.now(), removal);
    this.changes = this.changes.filter((each) => each !== change);
    if (changes.length > 0) return `Undone: ${change.name}`;
    throw new ThriftError('conflict', `Another process has changed that since, so it stays as it is: ${change.name}`);
  }

  private logInode(): number | undefined {
    return statOrNothing(this.view.store.path ?? '')?.ino;
  }

  private asShown(shown: readonly Shown[]): MemoryRecord[] {
    const ids = shown.map(({ id }) => id);
    const stored = new Map(this.view.store.read((db) => recordsWithIds(db, ids)).map((record) => [record.id, record]));
    return shown.flatMap(({ id, textHash }) => {
      const record = stored.get(id);
      return record && hashText(record.text) === textHash ? record : [];
    });
  }

  private undoably(done: string, change: () => Named[]): Named[] {
    return this.view.store.undoably((removal) => {
      const changed = change();
      const [first] = changed;
      if (!first) return changed;
      const what = changed.length > 1 ? memories(changed.length) : `"${preview(first.text, QUOTED_CHARACTERS)}"`;
      const latest = { removal, name: `${done.toLowerCase()} ${what}`, inode: this.logInode() };
      this.changes = [...this.changes, latest].slice(-CHANGES_KEPT);
      return changed;
    });
  }
}
