import { ThriftError } from '../base/errors.js';
import { readTextFile } from '../disk/files.js';
import { LIST } from '../disk/sql-lists.js';
import type { Sqlite } from '../disk/sqlite.js';
import { canonicalText } from '../text/fingerprint.js';
import { fileOfPiece } from '../text/piece-id.js';
import { recordsWithIds } from './index/record-reader.js';
import { findByPrefix, unknownId } from './memory-store.js';
import { findSources } from './sources/discover.js';
import { type Fields, parseExported, teammateMark } from './sources/exported.js';
import { type MemoryRecord, retiredBy, toRecord } from './store/record.js';
import { removalOf } from './store/removals.js';
import type { OwnerView, Workspace } from './workspace.js';

export interface Forgotten {
  id: string;
  text: string;
  /** An exported file that still holds it for the rest of the team. */
  sharedIn?: string;
}

/** How a stored memory came in by `thrift import`. */
export interface ImportNote {
  /** A hash of the file's path. */
  from: string;
  /** Whether the file pinned it. */
  pinned?: true;
  /** The file is this project's shared one, so the memory is a teammate's. */
  shared?: true;
}

interface SharedCopy extends Forgotten {
  fields: Fields;
}

type Target = MemoryRecord | SharedCopy;

export const importNoteOf = (record: object): ImportNote | undefined => (record as { imported?: ImportNote }).imported;

/** Those of `ids` that the log has deleted. */
export function deletedAmong(db: Sqlite, ids: readonly string[]): Set<string> {
  const rows = db.all<{ id: string }>(`SELECT id FROM deletions WHERE id IN ${LIST}`, JSON.stringify(ids));
  return new Set(rows.map(({ id }) => id));
}

function exportedCopies({ sources, dataHome }: OwnerView): SharedCopy[] {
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

/** One removal. Exported copies with the same text go with each memory. */
function remove(view: OwnerView, find: (db: Sqlite, copies: readonly SharedCopy[]) => Target[]): Forgotten[] {
  const exported = exportedCopies(view);
  return view.store.write((db) => {
    const copies = notDeleted(db, exported);
    const copiesBy = new Map<string, SharedCopy[]>();
    for (const copy of copies) {
      for (const key of [copy.id, canonicalText(copy.text)])
        if (!copiesBy.get(key)?.push(copy)) copiesBy.set(key, [copy]);
    }
    const targets = new Map(find(db, copies).map((target) => [target.id, target]));
    const ids = new Set(targets.keys());
    const result = [...targets.values()].map((target) => {
      const { id, text } = target;
      const same = [id, canonicalText(text)].flatMap((key) => copiesBy.get(key) ?? []);
      const teammates = same.filter((copy) => {
        return copy.id === id && !('fields' in target) ? importNoteOf(target)?.shared : !findByPrefix(db, copy.id);
      });
      for (const copy of teammates) ids.add(copy.id).add(teammateMark(copy.id));
      return { id, text, ...(same[0] && { sharedIn: same[0].sharedIn }) };
    });
    return { changes: removalOf(ids), result };
  });
}

/** Deletes stored memories, or hides teammates' exported ones. If one id is unknown, none goes. */
export function forgetAll(view: OwnerView, idsOrPrefixes: readonly string[]): Forgotten[] {
  idsOrPrefixes.forEach(refuseLinesOfAFile);
  return remove(view, (db, copies) => idsOrPrefixes.map((id) => findByPrefix(db, id) ?? requireCopy(copies, id)));
}

export const forget = (view: OwnerView, idOrPrefix: string): Forgotten => forgetAll(view, [idOrPrefix])[0] as Forgotten;

/** Deletes what the owner was shown and agreed to, less any that has gone or been rewritten since. */
export function forgetShown(view: OwnerView, shown: readonly Forgotten[]): Forgotten[] {
  const texts = new Map(shown.map(({ id, text }) => [id, text]));
  return remove(view, (db) => recordsWithIds(db, [...texts.keys()]).filter(({ id, text }) => texts.get(id) === text));
}

/** Brings back the latest removal that still stands, as it was. */
export function undoRemoval(view: OwnerView): Forgotten[] {
  const copies = new Map(exportedCopies(view).map(({ id, text, sharedIn }) => [id, { id, text, sharedIn }]));
  const changes = view.store.undoRemoval();
  if (changes.length === 0) {
    throw new ThriftError('nothing_to_undo', 'There is no removal to undo. Any before "thrift compact" is final.');
  }
  return changes.flatMap((change) => {
    if (change.op === 'put') return { id: change.record.id, text: change.record.text };
    return change.id.startsWith(teammateMark('')) ? [] : (copies.get(change.id) ?? { id: change.id, text: '' });
  });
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
