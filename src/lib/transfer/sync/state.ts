// What this machine has in common with the remote, and what each side has changed since.
import type { Schema } from '../../disk/derived-database.js';
import { FOLLOWER_TABLES, followLog, type LogReader } from '../../disk/log-follower.js';
import { insertRows, LIST } from '../../disk/sql-lists.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { type Entry, parseLine } from '../../memory/store/entries.js';
import type { Logged, Version } from './merge.js';

/**
 * `json` is a Version. This machine's is in `changed`, or else in `agreed`; a NULL in `changed` means that the log
 * has lost the memory without forgetting it. `incoming` has every fetched version that is not yet merged.
 */
export const STATE_SCHEMA: Schema = {
  version: 1,
  tables: `${FOLLOWER_TABLES}
    CREATE TABLE agreed (id TEXT PRIMARY KEY, json TEXT);
    CREATE TABLE changed (id TEXT PRIMARY KEY, json TEXT);
    CREATE TABLE incoming (seq INTEGER PRIMARY KEY, id TEXT, json TEXT);
    CREATE INDEX incoming_by_id ON incoming (id);
    CREATE TABLE position (only INTEGER PRIMARY KEY, json TEXT);`,
};

/** How far the remote's history has been read. */
export interface Position {
  commit?: string;
  lastFile: number;
  /** A push whose outcome is not known yet. */
  sending?: { commit: string; lastFile: number; ids: string[] };
}

/** The versions of one memory. */
export interface Sides {
  id: string;
  base?: Version;
  mine?: Version;
  /** Oldest first. */
  fetched: Version[];
}

function rowsOf(entries: readonly Entry[]): [id: string, json: string][] {
  return entries.flatMap((entry): [string, string][] => {
    if (entry.op === 'other') return entry.unhides ? [[entry.unhides, 'false']] : [];
    return [[entry.id, JSON.stringify(entry.op === 'put' ? entry.record : null)]];
  });
}

const parsed = (json: string | null): Version | undefined => (json === null ? undefined : JSON.parse(json));

export class SyncState {
  constructor(
    private readonly db: Sqlite,
    private readonly logPath: string,
  ) {}

  get position(): Position {
    const row = this.db.one<{ json: string }>('SELECT json FROM position');
    return row ? (JSON.parse(row.json) as Position) : { lastFile: 0 };
  }

  set position(position: Position) {
    this.db.run('INSERT OR REPLACE INTO position VALUES (1, ?)', JSON.stringify(position));
  }

  /** Notes what was written to the log since the last call. */
  followLog(): void {
    const reader: LogReader<Entry> = {
      stepBytes: 4 * 1024 * 1024,
      blocksCheckedInTurn: 16,
      parseLine,
      startBatch: () => {
        const entries: Entry[] = [];
        return { add: (entry) => entries.push(entry), saveTo: () => this.setMine(rowsOf(entries)) };
      },
      clear: (db) => db.exec('DELETE FROM changed; INSERT INTO changed SELECT id, NULL FROM agreed'),
    };
    followLog(this.db, this.logPath, reader);
  }

  addFetched(batches: Iterable<readonly Entry[]>, position: Position): void {
    this.db.transaction('write', () => {
      for (const entries of batches) insertRows(this.db, 'INSERT INTO incoming (id, json)', rowsOf(entries));
      this.position = position;
    });
  }

  /** Call it before the log is followed again, while `changed` still holds what was sent. */
  confirmSent({ ids, ...position }: NonNullable<Position['sending']>): void {
    this.db.transaction('write', () => {
      this.db.run(`INSERT OR REPLACE INTO agreed SELECT * FROM changed WHERE id IN ${LIST}`, JSON.stringify(ids));
      this.db.run(`DELETE FROM changed WHERE id IN ${LIST}`, JSON.stringify(ids));
      this.position = position;
    });
  }

  /** Records merges that are in the log: the remote's version is now the base. */
  settle(merges: readonly { id: string; mine: Version; theirs: Version }[]): void {
    const rows = (side: 'mine' | 'theirs'): [string, string][] =>
      merges.map((merged) => [merged.id, JSON.stringify(merged[side])]);
    this.db.transaction('write', () => {
      insertRows(this.db, 'INSERT OR REPLACE INTO agreed', rows('theirs'));
      this.setMine(rows('mine'));
      this.db.run(`DELETE FROM incoming WHERE id IN ${LIST}`, JSON.stringify(merges.map(({ id }) => id)));
    });
  }

  /** What the remote has changed, and what the log has lost. */
  idsToReceive(): string[] {
    return this.ids('SELECT id FROM incoming ORDER BY seq', 'SELECT id FROM changed WHERE json IS NULL');
  }

  idsToSend(): string[] {
    return this.ids('SELECT id FROM changed WHERE json IS NOT NULL ORDER BY rowid');
  }

  /** The memories made by `--replace` that the remote has never had, by the first id of their line. */
  unsentReplacements(): Map<unknown, unknown> {
    const rows = this.db.all<{ json: string }>(
      `SELECT json FROM changed WHERE json ->> 'firstId' IS NOT NULL
       AND id NOT IN (SELECT id FROM agreed) AND id NOT IN (SELECT id FROM incoming)`,
    );
    return new Map(rows.map(({ json }) => JSON.parse(json) as Logged).map(({ firstId, text }) => [firstId, text]));
  }

  sidesOf(ids: readonly string[]): Sides[] {
    const rows = this.db.all<{ id: string; base: string | null; mine: string | null; fetched: string }>(
      `SELECT value AS id, agreed.json AS base, iif(changed.id IS NULL, agreed.json, changed.json) AS mine,
         (SELECT json_group_array(json) FROM (SELECT json FROM incoming WHERE id = wanted.value ORDER BY seq)) AS fetched
       FROM json_each(?) AS wanted LEFT JOIN agreed ON agreed.id = value LEFT JOIN changed ON changed.id = value`,
      JSON.stringify(ids),
    );
    return rows.map(({ id, base, mine, fetched }) => {
      const versions = (JSON.parse(fetched) as string[]).map((json) => JSON.parse(json) as Version);
      return { id, base: parsed(base), mine: parsed(mine), fetched: versions };
    });
  }

  private setMine(rows: readonly [id: string, json: string][]): void {
    insertRows(this.db, 'INSERT OR REPLACE INTO changed', rows);
    this.db.run(
      `DELETE FROM changed WHERE id IN ${LIST} AND json = (SELECT json FROM agreed WHERE agreed.id = changed.id)`,
      JSON.stringify(rows.map(([id]) => id)),
    );
  }

  private ids(...queries: string[]): string[] {
    return [...new Set(queries.flatMap((query) => this.db.all<{ id: string }>(query).map(({ id }) => id)))];
  }
}
