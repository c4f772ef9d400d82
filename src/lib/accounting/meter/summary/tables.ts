import type { Sqlite } from '../../../disk/sqlite.js';

/** Raise this when the tables or the way rows are counted change: every summary then rebuilds itself. */
const VERSION = 2;

export const KEPT_RECEIPTS = 1000;

/** Users' text is stored as JSON, keys included. */
const TABLES = {
  cursor: '(only INTEGER PRIMARY KEY, json TEXT)',
  agents: '(agent TEXT PRIMARY KEY, tally TEXT) WITHOUT ROWID',
  days: '(day INTEGER PRIMARY KEY, tally TEXT, firstOffset INTEGER)',
  recalls: '(id TEXT PRIMARY KEY, count INTEGER, lastAt INTEGER) WITHOUT ROWID',
  tasks: '(task TEXT PRIMARY KEY, fullOutcome TEXT, thinOutcome TEXT) WITHOUT ROWID',
  receipts: '(seq INTEGER PRIMARY KEY, at INTEGER, json TEXT)',
};

export function resetTables(db: Sqlite): void {
  for (const [name, columns] of Object.entries(TABLES)) {
    db.exec(`DROP TABLE IF EXISTS ${name}; CREATE TABLE ${name} ${columns}`);
  }
  db.exec(`CREATE INDEX receipts_by_age ON receipts (at); PRAGMA user_version = ${VERSION}`);
}

export function ensureTables(db: Sqlite): void {
  const isCurrent = (): boolean => db.all<{ user_version: number }>('PRAGMA user_version')[0]?.user_version === VERSION;
  if (!isCurrent()) db.transaction('write', () => isCurrent() || resetTables(db));
}
