import { DerivedDatabase, recreateTables } from '../../../disk/derived-database.js';
import { realPath, statOrNothing } from '../../../disk/files.js';
import { decodeLines, stretchesOf, withLineLog } from '../../../disk/line-log.js';
import { followLog, type LogReader, type Progress } from '../../../disk/log-follower.js';
import type { Sqlite } from '../../../disk/sqlite.js';
import { parseRows, type ReadRow } from '../read-rows.js';
import { Batch } from './batch.js';
import { dayNumberOf, startOfDay } from './days.js';
import { firstOffsetSince } from './queries.js';
import { summarySchema } from './tables.js';

const METER_READER: LogReader<ReadRow> = {
  // A step writes each memory's recalls once, so few steps are quicker. It also bounds the memory that a batch takes.
  stepBytes: 128 * 1024 * 1024,
  // The meter grows with every hook, and a panel refreshes often.
  blocksCheckedInTurn: 16,
  parseLine: parseRows,
  startBatch: () => new Batch(),
  clear: (db) => recreateTables(db, summarySchema()),
};

/** The rows from the time `since` on, none of which lies before `startBytes`. */
function batchSince(meterPath: string, startBytes: number, since: number): Batch {
  const batch = new Batch();
  withLineLog(meterPath, (log) => {
    for (const { bytes, offsetBytes } of stretchesOf(log, startBytes)) {
      const rows = decodeLines(bytes).flatMap((line) => parseRows(line).entries);
      for (const row of rows) if (row.at >= since) batch.add(row, offsetBytes);
    }
  });
  return batch;
}

/** Running sums over the meter, in a disposable file beside it. */
export class MeterSummary {
  private readonly sums = new DerivedDatabase(summarySchema(), () =>
    statOrNothing(this.meterPath)?.isFile() ? `${realPath(this.meterPath)}.summary` : undefined,
  );

  constructor(
    readonly meterPath: string,
    private readonly onProgress?: Progress,
  ) {}

  /** Runs `query` on sums that hold every row so far. */
  read<Result>(query: (db: Sqlite) => Result): Result {
    return this.sums.use((db) => {
      followLog(db, this.meterPath, METER_READER, { onProgress: this.onProgress });
      return db.transaction('read', () => query(db));
    });
  }

  /** Like `read`, for a query from the time `since` on. Unless that begins a local day, the rows are summed anew. */
  readSince<Result>(since: number | undefined, query: (db: Sqlite) => Result): Result {
    if (!since || since === startOfDay(dayNumberOf(since))) return this.read(query);
    const startBytes = this.read((db) => firstOffsetSince(db, since));
    const recent = new DerivedDatabase(summarySchema());
    try {
      return recent.use((db) => {
        if (startBytes !== undefined) batchSince(this.meterPath, startBytes, since).saveTo(db);
        return query(db);
      });
    } finally {
      recent.close();
    }
  }

  close(): void {
    this.sums.close();
  }
}
