// What this machine has in common with the remote, and what each side has changed since.
import type { Schema } from '../../disk/derived-database.js';
import { FOLLOWER_TABLES, followLog, type LogReader } from '../../disk/log-follower.js';
import { insertRows, LIST } from '../../disk/sql-lists.js';
import { Sqlite } from '../../disk/sqlite.js';
import { type Entry, type Logged, parseLine } from '../../memory/store/entries.js';
import { advance, type Version, versionIn } from '../../memory/store/past.js';
import { isSameVersion } from './merge.js';

/**
 * `json` is a Version. This machine's is in `changed`, or else in `agreed`; a NULL in `changed` means that the log
 * has lost the memory without forgetting it. `incoming` has the fetched version until it is merged.
 */
export const STATE_SCHEMA: Schema = {
  version: 2,
  tables: `${FOLLOWER_TABLES}
    CREATE TABLE agreed (id TEXT PRIMARY KEY, json TEXT);
    CREATE TABLE changed (id TEXT PRIMARY KEY, json TEXT);
    CREATE TABLE incoming (id TEXT PRIMARY KEY, json TEXT);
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
  fetched?: Version;
}

type Versions = ReadonlyMap<string, Version>;

const parsed = (json: string | null): Version | undefined => (json === null ? undefined : JSON.parse(json));

const NEVER_SENT = 'id NOT IN (SELECT id FROM agreed) AND id NOT IN (SELECT id FROM incoming)';
const LOSE_ALL = 'DELETE FROM changed; INSERT INTO changed SELECT id, NULL FROM agreed';

/** The commit up to which a state of version 1 had read. The rest of that state is made anew from the remote. */
export function commitInVersion1(file: string): string | undefined {
  let db: Sqlite | undefined;
  try {
    db = new Sqlite(file, 0);
    const query = `SELECT json ->> 'commit' AS head FROM position, pragma_user_version WHERE user_version = 1`;
    return db.one<{ head: string | null }>(query)?.head ?? undefined;
  } catch {
    // A state that is missing or damaged is rebuilt anyway.
    return undefined;
  } finally {
    db?.close();
  }
}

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
        return {
          add: (entry) => entries.push(entry),
          saveTo: () => this.setMine(this.after(entries, ({ mine }) => mine)),
        };
      },
      clear: (db) => db.exec(LOSE_ALL),
    };
    followLog(this.db, this.logPath, reader);
  }

  addFetched(batches: Iterable<readonly Entry[]>, position: Position): void {
    this.db.transaction('write', () => {
      for (const entries of batches) {
        this.save(
          'incoming',
          this.after(entries, ({ base, fetched }) => fetched ?? base),
        );
      }
      this.position = position;
    });
  }

  /** Takes what was fetched for the base. Call it before the log is first followed. */
  agreeOnFetched(): void {
    this.db.transaction('write', () =>
      this.db.exec(`INSERT INTO agreed SELECT * FROM incoming; DELETE FROM incoming; ${LOSE_ALL}`),
    );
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
  settle(merges: readonly { id: string; merged: Version; theirs: Version }[]): void {
    this.db.transaction('write', () => {
      this.save('agreed', new Map(merges.map(({ id, theirs }) => [id, theirs])));
      this.setMine(new Map(merges.map(({ id, merged }) => [id, merged])));
      this.db.run(`DELETE FROM incoming WHERE id IN ${LIST}`, JSON.stringify(merges.map(({ id }) => id)));
    });
  }

  /** What the remote has changed, and what differs here, since that may be an older version. */
  idsToReceive(): string[] {
    return this.ids('SELECT id FROM incoming ORDER BY rowid', 'SELECT id FROM changed CROSS JOIN agreed USING (id)');
  }

  idsNeverSent(): string[] {
    return this.ids(`SELECT id FROM changed WHERE ${NEVER_SENT}`);
  }

  idsToSend(): string[] {
    return this.ids('SELECT id FROM changed WHERE json IS NOT NULL ORDER BY rowid');
  }

  /** The memories made by `--replace` that the remote has never had, by the first id of their line. */
  unsentReplacements(): Map<unknown, unknown> {
    const rows = this.db.all<{ json: string }>(
      `SELECT json -> 'value' AS json FROM changed WHERE json ->> '$.value.firstId' IS NOT NULL AND ${NEVER_SENT}`,
    );
    return new Map(rows.map(({ json }) => JSON.parse(json) as Logged).map(({ firstId, text }) => [firstId, text]));
  }

  knows(id: string): boolean {
    return this.sidesOf([id]).some(({ base, mine, fetched }) => base ?? mine ?? fetched);
  }

  sidesOf(ids: readonly string[]): Sides[] {
    const rows = this.db.all<{ id: string; base: string | null; mine: string | null; fetched: string | null }>(
      `SELECT value AS id, agreed.json AS base, iif(changed.id IS NULL, agreed.json, changed.json) AS mine,
         incoming.json AS fetched
       FROM json_each(?) AS wanted LEFT JOIN agreed ON agreed.id = value LEFT JOIN changed ON changed.id = value
         LEFT JOIN incoming ON incoming.id = value`,
      JSON.stringify(ids),
    );
    return rows.map(({ id, base, mine, fetched }) => {
      return { id, base: parsed(base), mine: parsed(mine), fetched: parsed(fetched) };
    });
  }

  /** The versions that these lines make of one side's. */
  private after(entries: readonly Entry[], sideOf: (sides: Sides) => Version | undefined): Versions {
    const lines = entries.flatMap((entry) => versionIn(entry) ?? []);
    const earlier = this.sidesOf([...new Set(lines.map(({ id }) => id))]);
    const versions = new Map(earlier.map((sides) => [sides.id, sideOf(sides)]));
    for (const { id, version } of lines) versions.set(id, advance(versions.get(id), version));
    return versions as Versions;
  }

  private save(table: 'agreed' | 'changed' | 'incoming', versions: Versions): void {
    const rows = [...versions].map(([id, version]) => [id, JSON.stringify(version)]);
    insertRows(this.db, `INSERT OR REPLACE INTO ${table}`, rows);
  }

  private setMine(versions: Versions): void {
    const agreed = this.sidesOf([...versions.keys()]).filter(({ id, base }) => isSameVersion(base, versions.get(id)));
    this.save('changed', versions);
    this.db.run(`DELETE FROM changed WHERE id IN ${LIST}`, JSON.stringify(agreed.map(({ id }) => id)));
  }

  private ids(...queries: string[]): string[] {
    return [...new Set(queries.flatMap((query) => this.db.all<{ id: string }>(query).map(({ id }) => id)))];
  }
}
