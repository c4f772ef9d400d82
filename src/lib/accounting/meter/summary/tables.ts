import type { Schema } from '../../../disk/derived-database.js';
import { FOLLOWER_TABLES } from '../../../disk/log-follower.js';

export const KEPT_RECEIPTS = 1000;

export const SUMMARY_SCHEMA: Schema = {
  // Raise this when the tables or the way rows are counted change: every summary then rebuilds itself.
  version: 3,
  // Users' text is stored as JSON, keys included.
  tables: `${FOLLOWER_TABLES}
    CREATE TABLE agents (agent TEXT PRIMARY KEY, tally TEXT) WITHOUT ROWID;
    CREATE TABLE days (day INTEGER PRIMARY KEY, tally TEXT, firstOffset INTEGER);
    CREATE TABLE recalls (id TEXT PRIMARY KEY, count INTEGER, lastAt INTEGER) WITHOUT ROWID;
    CREATE TABLE tasks (task TEXT PRIMARY KEY, fullOutcome TEXT, thinOutcome TEXT) WITHOUT ROWID;
    CREATE TABLE receipts (seq INTEGER PRIMARY KEY, at INTEGER, json TEXT);
    CREATE INDEX receipts_by_age ON receipts (at);`,
};
