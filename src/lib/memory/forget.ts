// The one removal. The commands, MCP, the library and both panels forget, merge and undo through it.
import { ThriftError } from '../base/errors.js';
import { readTextFile } from '../disk/files.js';
import { LIST } from '../disk/sql-lists.js';
import type { Sqlite } from '../disk/sqlite.js';
import { canonicalText } from '../text/fingerprint.js';
import { fileOfPiece } from '../text/piece-id.js';
import { recordsWithIds } from './index/record-reader.js';
import { type Decision, findByPrefix, unknownId } from './memory-store.js';
import { findSources, type SourcePlace } from './sources/discover.js';
import { type Fields, parseExported, teammateMark } from './sources/exported.js';
import type { Change } from './store/entries.js';
import { type MemoryRecord, retiredBy, toRecord } from './store/record.js';
import type { OwnerView, Workspace } from './workspace.js';

export interface Forgotten {
  id: string;
  text: string;
  /** An exported file that still holds it for the rest of the team. */
  sharedIn?: string;
}

interface SharedCopy extends Forgotten {
  fields: Fields;
}

/** What an undo brings back: a stored memory with its `record`, or a teammate's. */
export interface Restored extends Forgotten {
  record?: MemoryRecord;
}

type Target = MemoryRecord | SharedCopy;

type Place = Pick<OwnerView, 'store' | 'sources' | 'dataHome'>;

/** Those of `ids` that the log has deleted. */
export function deletedAmong(db: Sqlite, ids: readonly string[]): Set<string> {
  const rows = db.all<{ id: string }>(`SELECT id FROM deletions WHERE id IN ${LIST}`, JSON.stringify(ids));
  return new Set(rows.map(({ id }) => id));
}

function exportedCopies({ sources, dataHome }: Omit<Place, 'store'>): SharedCopy[] {
  return (sources ? findSources(sources, undefined, dataHome) : []).flatMap(({ file, name }) => {
    try {
      const copies = parseExported(readTextFile(file)?.text ?? '')?.copies ?? [];
      return copies.map(({ fields, text }) => ({ id: fields.id, text, sharedIn: name, fields }));
    } catch (error) {
      // What cannot be read is not recalled either.
      if (error instanceof ThriftError) return [];
      throw error;
    }
  });
}

function notDeleted(db: Sqlite, copies: readonly SharedCopy[]): SharedCopy[] {
  const ids = copies.map(({ id }) => id);
  const deleted = deletedAmong(db, ids);
  return copies.filter(({ id }) => !deleted.has(id));
}

function refuseLinesOfAFile(id: string): void {
  const file = fileOfPiece(id);
  if (!file) return;
  throw new ThriftError('not_stored', `That text is in ${file}, which Thrift only reads. Edit the file to remove it.`);
}

function requireCopy(copies: readonly SharedCopy[], idOrPrefix: string): SharedCopy {
  const prefix = idOrPrefix.trim().toLowerCase();
  const matches = copies.filter(({ id }) => prefix !== '' && id.toLowerCase().startsWith(prefix));
  const copy = matches.find(({ id }) => id === idOrPrefix) ?? matches[0];
  if (!copy) throw unknownId(idOrPrefix);
  if (copy.id === idOrPrefix || matches.every(({ id }) => id === copy.id)) return copy;
  throw new ThriftError('ambiguous_id', `Several ids start with ${JSON.stringify(prefix)}. Give more of the id.`);
}

/** Finds a memory's exported copies by id or by text: those at hand, and those in its own project's folder. */
function copyFinder(db: Sqlite, view: Place): (target: Target) => SharedCopy[] {
  const places = new Map<string | undefined, Map<string, SharedCopy[]>>();
  const copiesIn = (sources: SourcePlace | undefined): Map<string, SharedCopy[]> => {
    const known = places.get(sources?.root);
    if (known) return known;
    const byKey = new Map<string, SharedCopy[]>();
    for (const copy of notDeleted(db, exportedCopies({ ...view, sources }))) {
      for (const key of [copy.id, canonicalText(copy.text)]) if (!byKey.get(key)?.push(copy)) byKey.set(key, [copy]);
    }
    places.set(sources?.root, byKey);
    return byKey;
  };
  return (target) => {
    const root = 'fields' in target ? undefined : target.project?.path;
    return [view.sources, root === undefined ? undefined : { root, cwd: root }]
      .map(copiesIn)
      .flatMap((byKey) => [target.id, canonicalText(target.text)].flatMap((key) => byKey.get(key) ?? []));
  };
}

/** Exported copies go with each memory. What is a teammate's is only hidden, so it stays in the team's file. */
export function deletionsOf(db: Sqlite, view: Place, targets: readonly Target[]): Decision<Forgotten[]> {
  const copiesOf = copyFinder(db, view);
  const distinct = new Map(targets.map((target) => [target.id, target]));
  const ids = new Set(distinct.keys());
  const result = [...distinct.values()].map((target) => {
    const { id, text } = target;
    const copies = copiesOf(target);
    const unstored = copies.filter((copy) => !findByPrefix(db, copy.id));
    for (const teammates of 'imported' in target && target.imported?.shared ? [target, ...unstored] : unstored) {
      ids.add(teammates.id).add(teammateMark(teammates.id));
    }
    return { id, text, ...(copies[0] && { sharedIn: copies[0].sharedIn }) };
  });
  return { changes: [...ids].map((id) => ({ op: 'del', id })), result };
}

function remove(view: Place, find: (db: Sqlite) => Target[]): Forgotten[] {
  return view.store.undoably(() => view.store.write((db) => deletionsOf(db, view, find(db))));
}

/** Deletes stored memories, or hides teammates' exported ones. If one id is unknown, none goes. */
export function forgetAll(view: Place, idsOrPrefixes: readonly string[]): Forgotten[] {
  idsOrPrefixes.forEach(refuseLinesOfAFile);
  const exported = exportedCopies(view);
  return remove(view, (db) => {
    const copies = notDeleted(db, exported);
    return idsOrPrefixes.map((id) => findByPrefix(db, id) ?? requireCopy(copies, id));
  });
}

export const forget = (view: Place, idOrPrefix: string): Forgotten => forgetAll(view, [idOrPrefix])[0] as Forgotten;

/** Deletes what the owner was shown and agreed to, less any that has gone or been rewritten since. */
export function forgetShown(view: Place, shown: readonly Forgotten[]): Forgotten[] {
  const texts = new Map(shown.map(({ id, text }) => [id, text]));
  return remove(view, (db) => recordsWithIds(db, [...texts.keys()]).filter(({ id, text }) => texts.get(id) === text));
}

function restoredBy(view: Place, changes: readonly Change[]): Restored[] {
  if (changes.length === 0) {
    const message = 'There is no removal to undo. Whatever was removed before "thrift compact" is gone for good.';
    throw new ThriftError('nothing_to_undo', message);
  }
  const copies = new Map(exportedCopies(view).map(({ id, text, sharedIn }) => [id, { id, text, sharedIn }]));
  return changes.flatMap((change) => {
    if (change.op === 'put') return { id: change.record.id, text: change.record.text, record: change.record };
    return change.id.startsWith(teammateMark('')) ? [] : (copies.get(change.id) ?? { id: change.id, text: '' });
  });
}

/** The removal that an undo would take back now, and what that would restore. */
export function nextUndo(view: OwnerView): { removal?: string; restored: Restored[] } {
  const { removal, changes } = view.store.reversal(view.now());
  return { removal, restored: restoredBy(view, changes) };
}

/** Takes back this removal, or else the latest that still stands, wherever it was made. */
export function undoRemoval(view: OwnerView, removal?: string): Restored[] {
  return restoredBy(view, view.store.undo(view.now(), removal).changes);
}

/** The stored or exported memory that a new one replaces, and the shared ids that the new one then retires. */
export function findReplaced(workspace: Workspace, idOrPrefix: string): { old: MemoryRecord; retires: string[] } {
  refuseLinesOfAFile(idOrPrefix);
  const exported = exportedCopies(workspace);
  // A file may claim any scope or project, but its memories are recalled as this project's.
  const asRecord = ({ fields, text }: SharedCopy): MemoryRecord =>
    toRecord({ ...fields, text, scope: undefined, project: undefined });
  const old = workspace.store.read(
    (db) => findByPrefix(db, idOrPrefix) ?? asRecord(requireCopy(notDeleted(db, exported), idOrPrefix)),
  );
  const isShared = exported.some(({ id }) => id === old.id);
  return { old, retires: [...retiredBy(old), ...(isShared ? [old.id] : [])] };
}
