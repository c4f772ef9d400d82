import type { Schema } from '../../disk/derived-database.js';
import { FOLLOWER_TABLES } from '../../disk/log-follower.js';

/** Raise this when the tables, the cutting or the terms change: every index then rebuilds itself. */
export const INDEX_VERSION = 8;

/**
 * A collection is what becomes visible as a whole: one source file, or the memories of one scope and owner.
 * A piece's id is `collection * COLLECTION_SPAN + position`, so a collection is a range of ids and neighbours differ by one.
 */
export const COLLECTION_SPAN = 2 ** 32;

const TABLES = `${FOLLOWER_TABLES}
  CREATE TABLE collections (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, isFile INTEGER, stamp TEXT, digest TEXT, languages TEXT DEFAULT '[]',
    nextPosition INTEGER DEFAULT 0, records INTEGER DEFAULT 0, pieces INTEGER DEFAULT 0, tokens INTEGER DEFAULT 0,
    words INTEGER DEFAULT 0
  );
  CREATE INDEX collections_by_kind ON collections (isFile);
  CREATE TABLE records (
    seq INTEGER PRIMARY KEY, id TEXT UNIQUE, collection INTEGER, firstPiece INTEGER, pieceCount INTEGER,
    fingerprint TEXT, pinned INTEGER, disabled INTEGER, updatedAt INTEGER, expiresAt INTEGER, isExpired INTEGER,
    json TEXT
  );
  CREATE INDEX records_by_text ON records (fingerprint);
  CREATE INDEX records_by_age ON records (collection, pinned, updatedAt);
  CREATE INDEX records_by_expiry ON records (isExpired, expiresAt) WHERE expiresAt IS NOT NULL;
  CREATE TABLE deletions (id TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE pieces (
    id INTEGER PRIMARY KEY, collection INTEGER, pinned INTEGER, at INTEGER, tokens INTEGER, words INTEGER,
    fingerprint TEXT, terms TEXT, json TEXT
  );
  CREATE INDEX pieces_by_age ON pieces (collection, pinned, at);
  CREATE VIRTUAL TABLE postings USING fts5 (terms, content='', detail=none, columnsize=0, tokenize=ascii);
  CREATE TABLE term_counts (term TEXT, collection INTEGER, pieces INTEGER, PRIMARY KEY (term, collection)) WITHOUT ROWID;
`;

export const INDEX_SCHEMA: Schema = { version: INDEX_VERSION, tables: TABLES };
