// The ways in which an import takes memories out of the store.
import fs from 'node:fs';
import path from 'node:path';
import { fileError } from '../base/errors.js';
import { statOrNothing, writeAtomically } from '../disk/files.js';
import { withLock } from '../disk/lock.js';
import { LIST } from '../disk/sql-lists.js';
import type { Sqlite } from '../disk/sqlite.js';
import { deletedAmong } from '../memory/forget.js';
import { recordsWithIds, selectRecords } from '../memory/index/record-reader.js';
import type { MemoryStore } from '../memory/memory-store.js';
import { teammateMark } from '../memory/sources/exported.js';
import type { Origin } from './candidates.js';
import { isSameOwner, retiredMark } from './identity.js';

export interface Removal {
  origin: Origin;
  /** To be logged as deleted. */
  ids: string[];
  wasStored: boolean;
}

/** What could not be read may still be there, and an empty file may be a save that failed. */
function isWhole({ file }: Origin): boolean {
  const isEmpty = file.memories.length === 0 && file.format !== 'export';
  return !isEmpty && !file.skipped.some(({ reason }) => reason === 'unreadable');
}

/** Memories that an earlier import took from these files, and that they no longer hold. */
export function retirements(db: Sqlite, origins: readonly Origin[], presentIds: ReadonlySet<string>): Removal[] {
  const whole = origins.filter(isWhole);
  const byFile = new Map(whole.map((origin) => [origin.note.from, origin]));
  const earlier = selectRecords(db, `WHERE json ->> '$.imported.from' IN ${LIST}`, JSON.stringify([...byFile.keys()]));
  return earlier.flatMap((record) => {
    const { id } = record;
    const origin = byFile.get(record.imported?.from as string);
    if (!origin || presentIds.has(id) || !isSameOwner(record, origin.owner)) return [];
    return [{ origin, ids: [id, retiredMark(id), ...(origin.note.shared ? [teammateMark(id)] : [])], wasStored: true }];
  });
}

/** What an imported log or export has forgotten is forgotten here too. */
export function loggedDeletions(db: Sqlite, origin: Origin): Removal[] {
  const ids = origin.file.deletedIds ?? [];
  if (ids.length === 0) return [];
  const known = deletedAmong(db, ids);
  const stored = new Set(recordsWithIds(db, ids).map(({ id }) => id));
  return ids.filter((id) => !known.has(id)).map((id) => ({ origin, ids: [id], wasStored: stored.has(id) }));
}

/** Empties the store, and returns the path of its backup. What was forgotten before stays forgotten. */
export function clearStore(store: MemoryStore, now: number): string | undefined {
  const logPath = store.path;
  if (!logPath || !statOrNothing(logPath)?.size) return undefined;
  return withLock(logPath, () => {
    const { dir, name } = path.parse(logPath);
    const backup = path.join(dir, `${name}.backup-${new Date(now).toISOString().replace(/[-:.]/g, '')}.jsonl`);
    const deletions = store.read((db) => db.all<{ id: string }>('SELECT id FROM deletions'));
    try {
      writeAtomically(backup, fs.readFileSync(logPath), 'private');
    } catch (error) {
      throw fileError('read', logPath, error);
    }
    writeAtomically(logPath, deletions.map(({ id }) => `${JSON.stringify({ op: 'del', id })}\n`).join(''), 'private');
    return backup;
  });
}
