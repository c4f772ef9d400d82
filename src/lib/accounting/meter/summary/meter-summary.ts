import { ThriftError } from '../../../base/errors.js';
import { realPath, statOrNothing } from '../../../disk/files.js';
import { IN_MEMORY, isBusy, lockedError, removeDatabase, Sqlite } from '../../../disk/sqlite.js';
import { followMeter, type Progress, sumSince } from './follow.js';
import { firstOffsetSince } from './queries.js';
import { ensureTables } from './tables.js';

const WAIT_MS = 60_000;

/**
 * Running sums over the meter, in a SQLite file beside it. The file holds nothing that the meter does not, so it
 * is replaced when damaged, and kept in memory when it cannot be written.
 */
export class MeterSummary {
  private db: Sqlite | undefined;
  private opened: string | undefined;
  private canWrite = true;

  constructor(
    private readonly meterPath: string,
    private readonly onProgress?: Progress,
  ) {}

  /** Runs `query` on sums that hold every row so far. */
  read<Result>(query: (db: Sqlite) => Result): Result {
    for (let attempt = 0; ; attempt++) {
      const file = this.file();
      try {
        const db = this.open(file);
        followMeter(db, this.meterPath, this.onProgress);
        return db.transaction('read', () => query(db));
      } catch (error) {
        if (error instanceof ThriftError || file === IN_MEMORY) throw error;
        if (isBusy(error)) throw lockedError(file, error);
        this.close();
        this.canWrite = attempt === 0 && removeDatabase(file);
      }
    }
  }

  /** Like `read`, over the rows from the time `since` on. Those are summed anew each time. */
  readSince<Result>(since: number | undefined, query: (db: Sqlite) => Result): Result {
    if (!since) return this.read(query);
    const startBytes = this.read((db) => firstOffsetSince(db, since));
    const db = new Sqlite(IN_MEMORY, WAIT_MS);
    try {
      ensureTables(db);
      if (startBytes !== undefined) sumSince(db, this.meterPath, startBytes, since);
      return query(db);
    } finally {
      db.close();
    }
  }

  close(): void {
    this.db?.close();
    this.db = undefined;
  }

  private file(): string {
    const hasMeter = statOrNothing(this.meterPath)?.isFile();
    return this.canWrite && hasMeter ? `${realPath(this.meterPath)}.summary` : IN_MEMORY;
  }

  private open(file: string): Sqlite {
    const identity = (): string => `${file}:${statOrNothing(file)?.ino}`;
    if (this.opened !== identity()) this.close();
    if (!this.db) {
      this.db = new Sqlite(file, WAIT_MS);
      this.opened = identity();
      this.db.exec('PRAGMA synchronous = OFF');
    }
    ensureTables(this.db);
    return this.db;
  }
}
