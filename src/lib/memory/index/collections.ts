import type { ProjectRef } from '../../disk/project.js';
import { LIST } from '../../disk/sql-lists.js';
import type { Sqlite } from '../../disk/sqlite.js';
import type { Language } from '../../text/languages.js';
import type { MemoryRecord } from '../store/record.js';
import { COLLECTION_SPAN } from './schema.js';

/** Whose memories a collection holds, or which file. */
export interface CollectionOwner extends Partial<Pick<MemoryRecord, 'scope' | 'agentId' | 'sessionId'>> {
  project?: ProjectRef;
  file?: string;
}

export interface Collection {
  id: number;
  owner: CollectionOwner;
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

type CollectionRow = Omit<Collection, 'owner' | 'languages'> & { key: string; languages: string };

function selectCollections(db: Sqlite, condition: string, ...values: string[]): Collection[] {
  return db
    .all<CollectionRow>(`SELECT * FROM collections WHERE ${condition}`, ...values)
    .map(({ key, languages, ...row }) => {
      return { ...row, owner: JSON.parse(key) as CollectionOwner, languages: JSON.parse(languages) as Language[] };
    });
}

export function ownerOf({
  scope,
  project,
  agentId,
  sessionId,
}: Pick<MemoryRecord, 'scope'> & CollectionOwner): CollectionOwner {
  if (scope === 'project') {
    const { id, origin, path, laterOrigins } = project ?? {};
    return { scope, project: path === undefined ? undefined : { id, origin, path, laterOrigins } };
  }
  if (scope === 'agent') return { scope, agentId };
  return scope === 'session' ? { scope, sessionId } : { scope };
}

export function findCollections(db: Sqlite, owners: readonly CollectionOwner[]): Collection[] {
  return selectCollections(db, `key IN ${LIST}`, JSON.stringify(owners.map((owner) => JSON.stringify(owner))));
}

export function projectCollections(db: Sqlite): Collection[] {
  return selectCollections(db, 'key BETWEEN ? AND ?', '{"scope":"project",', '{"scope":"project"-');
}

export function memoryCollections(db: Sqlite): Collection[] {
  return selectCollections(db, 'isFile = 0');
}

export function ensureCollection(db: Sqlite, owner: CollectionOwner): Collection {
  db.run(
    'INSERT OR IGNORE INTO collections (key, isFile) VALUES (?, ?)',
    JSON.stringify(owner),
    Number(owner.file !== undefined),
  );
  return findCollections(db, [owner])[0] as Collection;
}

export function collectionIdOf(pieceId: number): number {
  return Math.floor(pieceId / COLLECTION_SPAN);
}

export function pieceIdAt(collectionId: number, position: number): number {
  return collectionId * COLLECTION_SPAN + position;
}

export function idsOf(collections: readonly Collection[]): string {
  return JSON.stringify(collections.map((collection) => collection.id));
}
