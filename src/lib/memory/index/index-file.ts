import { errorCode, errorMessage } from '../../base/errors.js';
import { statOrNothing } from '../../disk/files.js';
import { IN_MEMORY, isBusy, isSqliteError, lockedError, removeDatabase, Sqlite } from '../../disk/sqlite.js';
import { INDEX_VERSION, SCHEMA } from './schema.js';

const DEFAULT_WAIT_MS = 60_000;
const DAMAGE = /^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT|MISMATCH|SCHEMA|READONLY_DBMOVED|IOERR_SHORT_READ)/;

function isDamage(error: unknown): boolean {
  return error instanceof SyntaxError || DAMAGE.test(errorCode(error) ?? '');
}

/** Drops whatever any version made. A virtual table has no root page, and goes first with the tables behind it. */
function recreateTables(db: Sqlite): void {
  const tables = db.all<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage");
  for (const { name } of tables) db.exec(`DROP TABLE IF EXISTS "${name}"`);
  db.exec(SCHEMA);
}

function ensureCurrent(db: Sqlite): void {
  const isCurrent = (): boolean =>
    db.one<{ user_version: number }>('PRAGMA user_version')?.user_version === INDEX_VERSION;
  if (!isCurrent()) db.transaction('write', () => isCurrent() || recreateTables(db));
}

/**
 * The SQLite file behind search. It holds nothing that the log and the sources do not, so it is replaced when
 * damaged and kept in memory when it cannot be written. It uses a rollback journal rather than WAL, whose
 * shared memory can crash a process when the files are deleted or cut under it.
 */
export class IndexFile {
  /** Why the index is in memory although it has a path. */
  fallbackReason: string | undefined;
  private db: Sqlite | undefined;
  private inode: number | undefined;

  constructor(
    readonly path: string | undefined,
    private readonly waitMs = DEFAULT_WAIT_MS,
  ) {}

  /** `work` may run again on an empty index, so it must bring the index up to date itself. */
  use<Result>(work: (db: Sqlite) => Result): Result {
    for (let attempt = 0; ; attempt++) {
      try {
        return work(this.open());
      } catch (error) {
        this.recover(error, attempt);
      }
    }
  }

  /** Empties the index and overwrites the space it took. */
  erase(): void {
    this.use((db) => {
      db.transaction('write', () => recreateTables(db));
      db.exec('VACUUM');
    });
    if (this.fallbackReason && this.path) removeDatabase(this.path);
  }

  close(): void {
    this.db?.close();
    this.db = undefined;
  }

  private get file(): string | undefined {
    return this.fallbackReason ? undefined : this.path;
  }

  private open(): Sqlite {
    const { file } = this;
    if (file && statOrNothing(file)?.ino !== this.inode) this.close();
    if (!this.db) {
      this.db = new Sqlite(file ?? IN_MEMORY, this.waitMs);
      this.inode = file ? statOrNothing(file)?.ino : undefined;
      this.db.exec('PRAGMA synchronous = OFF');
    }
    ensureCurrent(this.db);
    return this.db;
  }

  private recover(error: unknown, attempt: number): void {
    const { file } = this;
    if (isBusy(error)) throw lockedError(file, error);
    const isIndexFault = !this.db || isSqliteError(error) || error instanceof SyntaxError;
    if (!file || !isIndexFault) throw error;
    const wasReplaced = statOrNothing(file)?.ino !== this.inode && this.db !== undefined;
    this.close();
    if (attempt < 2 && (wasReplaced || (isDamage(error) && removeDatabase(file)))) return;
    this.fallbackReason = errorMessage(error);
  }
}
