import type { ProjectRef } from '../../disk/project.js';
import type { Sqlite } from '../../disk/sqlite.js';
import type { Language } from '../../text/languages.js';
import type { MemoryRecord } from '../store/record.js';
import { SHELF_SPAN } from './schema.js';
import { LIST } from './tables.js';

/** Whose memories a shelf holds, or which file. */
export interface ShelfOwner extends Partial<Pick<MemoryRecord, 'scope' | 'agentId' | 'sessionId'>> {
  project?: ProjectRef;
  file?: string;
}

export interface Shelf {
  id: number;
  owner: ShelfOwner;
  /** For a file: its stamp and the hash of its text when it was indexed. */
  stamp: string | null;
  digest: string | null;
  languages: Language[];
  nextPosition: number;
  /** Disabled ones too. The other totals count only what can be recalled. */
  records: number;
  pieces: number;
  tokens: number;
  words: number;
}

type ShelfRow = Omit<Shelf, 'owner' | 'languages'> & { key: string; languages: string };

function selectShelves(db: Sqlite, condition: string, ...values: string[]): Shelf[] {
  return db.all<ShelfRow>(`SELECT * FROM shelves WHERE ${condition}`, ...values).map(({ key, languages, ...row }) => {
    return { ...row, owner: JSON.parse(key) as ShelfOwner, languages: JSON.parse(languages) as Language[] };
  });
}

export function ownerOf({ scope, project, agentId, sessionId }: Pick<MemoryRecord, 'scope'> & ShelfOwner): ShelfOwner {
  if (scope === 'project')
    return { scope, project: project && { id: project.id, origin: project.origin, path: project.path } };
  if (scope === 'agent') return { scope, agentId };
  return scope === 'session' ? { scope, sessionId } : { scope };
}

export function findShelves(db: Sqlite, owners: readonly ShelfOwner[]): Shelf[] {
  return selectShelves(db, `key IN ${LIST}`, JSON.stringify(owners.map((owner) => JSON.stringify(owner))));
}

export function projectShelves(db: Sqlite): Shelf[] {
  return selectShelves(db, 'key BETWEEN ? AND ?', '{"scope":"project",', '{"scope":"project"-');
}

export function memoryShelves(db: Sqlite): Shelf[] {
  return selectShelves(db, 'isFile = 0');
}

export function ensureShelf(db: Sqlite, owner: ShelfOwner): Shelf {
  db.run(
    'INSERT OR IGNORE INTO shelves (key, isFile) VALUES (?, ?)',
    JSON.stringify(owner),
    Number(owner.file !== undefined),
  );
  return findShelves(db, [owner])[0] as Shelf;
}

export function shelfIdOf(pieceId: number): number {
  return Math.floor(pieceId / SHELF_SPAN);
}

export function pieceIdAt(shelfId: number, position: number): number {
  return shelfId * SHELF_SPAN + position;
}

export function idsOf(shelves: readonly Shelf[]): string {
  return JSON.stringify(shelves.map((shelf) => shelf.id));
}
