import { errorCode, errorMessage } from '../base/errors.js';
import { statOrNothing } from './files.js';
import { IN_MEMORY, isBusy, isSqliteError, lockedError, removeDatabase, Sqlite } from './sqlite.js';

const DEFAULT_WAIT_MS = 60_000;
const DAMAGE = /^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT|MISMATCH|SCHEMA|READONLY_DBMOVED|IOERR_SHORT_READ)/;

export interface Schema {
  /** A database of any other version is emptied. */
  version: number;
  tables: string;
}

const identityOf = (file: string | undefined): string | undefined => file && `${file}:${statOrNothing(file)?.ino}`;

function isDamage(error: unknown): boolean {
  return error instanceof SyntaxError || DAMAGE.test(errorCode(error) ?? '');
}

/** Drops whatever any version made. A virtual table has no root page, and goes first with the tables behind it. */
export function recreateTables(db: Sqlite, { version, tables }: Schema): void {
  const old = db.all<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage");
  for (const { name } of old) db.exec(`DROP TABLE IF EXISTS "${name}"`);
  db.exec(`${tables} PRAGMA user_version = ${version};`);
}

function ensureCurrent(db: Sqlite, schema: Schema): void {
  const isCurrent = (): boolean =>
    db.one<{ user_version: number }>('PRAGMA user_version')?.user_version === schema.version;
  if (!isCurrent()) db.transaction('write', () => isCurrent() || recreateTables(db, schema));
}

/**
 * A SQLite file that holds nothing that other files do not, so it is replaced when damaged and kept in memory
 * when it cannot be written. It uses a rollback journal rather than WAL, whose shared memory can crash a process
 * when the files are deleted or cut under it.
 */
export class DerivedDatabase {
  /** Why it is in memory although it has a path. */
  fallbackReason: string | undefined;
  private db: Sqlite | undefined;
  private opened: string | undefined;

  /** @param locate is asked at each use. Without an answer, the database is in memory. */
  constructor(
    private readonly schema: Schema,
    private readonly locate: () => string | undefined = () => undefined,
    private readonly waitMs = DEFAULT_WAIT_MS,
  ) {}

  get path(): string | undefined {
    return this.locate();
  }

  /** `work` may run again on an empty database, so it must bring it up to date itself. */
  use<Result>(work: (db: Sqlite) => Result): Result {
    for (let attempt = 0; ; attempt++) {
      const file = this.fallbackReason ? undefined : this.path;
      try {
        return work(this.open(file));
      } catch (error) {
        this.recover(file, error, attempt);
      }
    }
  }

  /** Empties it and overwrites the space it took. */
  erase(): void {
    this.use((db) => {
      db.transaction('write', () => recreateTables(db, this.schema));
      db.exec('VACUUM');
    });
    const abandoned = this.fallbackReason && this.path;
    if (abandoned) removeDatabase(abandoned);
  }

  close(): void {
    this.db?.close();
    this.db = undefined;
  }

  private open(file: string | undefined): Sqlite {
    if (identityOf(file) !== this.opened) this.close();
    if (!this.db) {
      this.db = new Sqlite(file ?? IN_MEMORY, this.waitMs);
      this.opened = identityOf(file);
      this.db.exec('PRAGMA synchronous = OFF');
    }
    ensureCurrent(this.db, this.schema);
    return this.db;
  }

  private recover(file: string | undefined, error: unknown, attempt: number): void {
    if (isBusy(error)) throw lockedError(file, error);
    const isOwnFault = !this.db || isSqliteError(error) || error instanceof SyntaxError;
    if (!file || !isOwnFault) throw error;
    const wasReplaced = identityOf(file) !== this.opened && this.db !== undefined;
    this.close();
    if (attempt < 2 && (wasReplaced || (isDamage(error) && removeDatabase(file)))) return;
    this.fallbackReason = errorMessage(error);
  }
}
