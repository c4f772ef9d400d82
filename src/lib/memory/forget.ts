import { ThriftError } from '../base/errors.js';
import { readTextFile } from '../disk/files.js';
import { LIST } from '../disk/sql-lists.js';
import type { Sqlite } from '../disk/sqlite.js';
import { canonicalText } from '../text/fingerprint.js';
import { fileOfPiece } from '../text/piece-id.js';
import { findByPrefix, unknownId } from './memory-store.js';
import { findSources } from './sources/discover.js';
import { type Fields, parseExported, teammateMark } from './sources/exported.js';
import type { Change } from './store/entries.js';
import { type MemoryRecord, retiredBy, toRecord } from './store/record.js';
import type { Workspace } from './workspace.js';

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

export const importNoteOf = (record: object): ImportNote | undefined => (record as { imported?: ImportNote }).imported;

/** Those of `ids` that the log has deleted. */
export function deletedAmong(db: Sqlite, ids: readonly string[]): Set<string> {
  const rows = db.all<{ id: string }>(`SELECT id FROM deletions WHERE id IN ${LIST}`, JSON.stringify(ids));
  return new Set(rows.map(({ id }) => id));
}

function exportedCopies({ sources, dataHome }: Workspace): SharedCopy[] {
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

/** Deletes a stored memory, or hides a teammate's exported one. Exported copies with the same text go with it. */
export function forget(workspace: Workspace, idOrPrefix: string): Forgotten {
  refuseLinesOfAFile(idOrPrefix);
  const exported = exportedCopies(workspace);

  return workspace.store.write((db) => {
    const copies = notDeleted(db, exported);
    const stored = findByPrefix(db, idOrPrefix);
    const { id, text } = stored ?? requireCopy(copies, idOrPrefix);
    const canonical = canonicalText(text);
    const same = copies.filter((copy) => copy.id === id || canonicalText(copy.text) === canonical);
    const teammates = same.filter((copy) => {
      return copy.id === stored?.id ? importNoteOf(stored)?.shared : !findByPrefix(db, copy.id);
    });
    const ids = new Set([id, ...teammates.flatMap((copy) => [copy.id, teammateMark(copy.id)])]);
    const changes = [...ids].map((deletedId): Change => ({ op: 'del', id: deletedId }));
    return { changes, result: { id, text, ...(same[0] && { sharedIn: same[0].sharedIn }) } };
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
