import { insertRows, LIST } from '../../disk/sql-lists.js';
import type { Sqlite, SqlValue } from '../../disk/sqlite.js';
import { normaliseNewlines } from '../../text/encoding.js';
import { fingerprintOf } from '../../text/fingerprint.js';
import { detectLanguage } from '../../text/languages.js';
import { wordsOf } from '../../text/words.js';
import { cutIntoPieces } from '../sources/cut.js';
import { type CutPiece, wholePiece } from '../sources/piece.js';
import type { Entry } from '../store/entries.js';
import { hasExpired, MAX_MEMORY_CHARACTERS, type MemoryRecord, toRecord } from '../store/record.js';
import { type Collection, ensureCollection, memoryCollections, ownerOf, pieceIdAt } from './collections.js';
import { analysePieces, type IndexedPiece } from './indexed-piece.js';
import { addPieces, removePieces } from './piece-table.js';

interface Placement {
  seq: number;
  id: string;
  collection: number;
  firstPiece: number;
  pieceCount: number;
}

function piecesOf({ text, cues = '', tags, pinned }: MemoryRecord): CutPiece[] {
  if (text.trim() === '') return [];
  const pieces = text.length > MAX_MEMORY_CHARACTERS ? cutIntoPieces(normaliseNewlines(text)) : [wholePiece(text)];
  return pieces.map((piece) => ({ ...piece, cues: `${piece.cues} ${cues}`, tags, pinned }));
}

function removeRecords(db: Sqlite, ids: string): Map<string, Placement> {
  const old = db.all<Placement>(
    `SELECT seq, id, collection, firstPiece, pieceCount FROM records WHERE id IN ${LIST}`,
    ids,
  );
  if (old.length === 0) return new Map();
  const ranges = old.map(({ firstPiece, pieceCount }) => [firstPiece, firstPiece + pieceCount - 1] as const);
  removePieces(db, ranges);
  for (const { collection } of old) db.run('UPDATE collections SET records = records - 1 WHERE id = ?', collection);
  db.run(`DELETE FROM records WHERE id IN ${LIST}`, ids);
  return new Map(old.map((placement) => [placement.id, placement]));
}

function addRecords(
  db: Sqlite,
  records: readonly MemoryRecord[],
  old: ReadonlyMap<string, Placement>,
  now: number,
): void {
  const collections = new Map<string, Collection>();
  const kept: SqlValue[][] = [];
  const fresh: SqlValue[][] = [];
  const indexed: IndexedPiece[][] = [];
  for (const record of records) {
    const owner = ownerOf(record);
    const key = JSON.stringify(owner);
    const collection = collections.get(key) ?? ensureCollection(db, owner);
    collections.set(key, collection);
    collection.records++;

    // An updated memory keeps its place, and so its neighbours.
    const pieces = piecesOf(record);
    const before = old.get(record.id);
    const staysPut = before?.collection === collection.id && before.pieceCount >= pieces.length;
    const firstPiece = staysPut ? before.firstPiece : pieceIdAt(collection.id, collection.nextPosition);
    if (!staysPut) collection.nextPosition += pieces.length;

    const { id, text, pinned, disabled, createdAt, updatedAt, confirmedAt, expiresAt } = record;
    const isExpired = hasExpired(record, now);
    const columns = [
      id,
      collection.id,
      firstPiece,
      pieces.length,
      fingerprintOf(text),
      Number(pinned),
      Number(disabled),
      updatedAt,
      expiresAt ?? null,
      Number(isExpired),
    ];
    (before ? kept : fresh).push([before?.seq ?? null, ...columns, JSON.stringify(record)]);
    if (disabled || isExpired) continue;
    const language = detectLanguage(wordsOf(text));
    if (language && !collection.languages.includes(language)) collection.languages.push(language);
    const shared = { at: updatedAt, memoryId: id, createdAt, confirmedAt, expiresAt };
    indexed.push(analysePieces(pieces, firstPiece, language, shared));
  }
  insertRows(db, 'INSERT INTO records', [...kept, ...fresh]);
  addPieces(db, indexed.flat());
  for (const { id, records, nextPosition, languages } of collections.values()) {
    db.run(
      'UPDATE collections SET records = ?, nextPosition = ?, languages = ? WHERE id = ?',
      records,
      nextPosition,
      JSON.stringify(languages),
      id,
    );
  }
}

/** Indexes stored records anew, as they stand at `now`. */
export function reindexRecords(db: Sqlite, records: readonly MemoryRecord[], now: number): void {
  addRecords(db, records, removeRecords(db, JSON.stringify(records.map(({ id }) => id))), now);
}

/** Applies a stretch of the log. Only each id's last entry matters. */
export function applyEntries(db: Sqlite, entries: readonly Entry[]): void {
  const last = new Map(entries.flatMap((entry) => (entry.op === 'other' ? [] : [[entry.id, entry] as const])));
  const ids = JSON.stringify([...last.keys()]);
  const records = [...last.values()].flatMap((entry) => (entry.op === 'put' ? [toRecord(entry.record)] : []));
  const isDeleted = new Map<string, boolean>();
  for (const entry of entries) {
    const id = entry.op === 'other' ? entry.unhides : entry.id;
    if (id !== undefined) isDeleted.set(id, entry.op === 'del');
  }
  const deletions = [...isDeleted].flatMap(([id, isGone]) => (isGone ? [[id]] : []));
  // A first guess at what has expired. Each recall corrects it by its own clock.
  addRecords(db, records, removeRecords(db, ids), Date.now());
  db.run(`DELETE FROM deletions WHERE id IN ${LIST}`, JSON.stringify([...isDeleted.keys()]));
  insertRows(db, 'INSERT INTO deletions', deletions);
}

/** Drops all that came from the log. Files go too: emptying the tables is far quicker than picking among them. */
export function clearIndex(db: Sqlite): void {
  if (memoryCollections(db).length > 0) {
    db.exec(`INSERT INTO postings (postings) VALUES ('delete-all');
      DELETE FROM pieces; DELETE FROM term_counts; DELETE FROM records; DELETE FROM collections`);
  }
  db.exec('DELETE FROM deletions');
}
