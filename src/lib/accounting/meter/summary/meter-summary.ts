import { DerivedDatabase, recreateTables, type Schema } from '../../../disk/derived-database.js';
import { realPath, statOrNothing } from '../../../disk/files.js';
import { decodeLines, stretchesOf, withLineLog } from '../../../disk/line-log.js';
import { followLog, type LogReader, type Progress } from '../../../disk/log-follower.js';
import type { Sqlite } from '../../../disk/sqlite.js';
import { parseRows, parseRowsToSum, type ReadRow } from '../read-rows.js';
import { dayNumberOf, startOfDay } from './days.js';
import { ListBatch } from './list-batch.js';
import { firstOffsetSince } from './queries.js';
import { SumBatch } from './sum-batch.js';
import { LIST_SCHEMA, sumSchema } from './tables.js';

type Query<Result> = (db: Sqlite) => Result;

/** A disposable database that follows the meter. */
interface Follower {
  database: DerivedDatabase;
  reader: LogReader<ReadRow>;
}

/** This also bounds the memory that a batch takes. */
const STEP_BYTES = 64 * 1024 * 1024;

/** The meter grows with every hook, and a panel refreshes often. */
const BLOCKS_CHECKED_IN_TURN = 16;

function followerOf(
  meterPath: string,
  suffix: string,
  schema: Schema,
  reading: Pick<LogReader<ReadRow>, 'parseLine' | 'startBatch'>,
): Follower {
  const locate = (): string | undefined =>
    statOrNothing(meterPath)?.isFile() ? `${realPath(meterPath)}.${suffix}` : undefined;
  const clear = (db: Sqlite): void => recreateTables(db, schema);
  return {
    database: new DerivedDatabase(schema, locate),
    reader: { ...reading, clear, stepBytes: STEP_BYTES, blocksCheckedInTurn: BLOCKS_CHECKED_IN_TURN },
  };
}

/** The rows from the time `since` on, none of which lies before `startBytes`. */
function batchSince(meterPath: string, startBytes: number, since: number): SumBatch {
  const batch = new SumBatch();
  withLineLog(meterPath, (log) => {
    for (const { bytes, offsetBytes } of stretchesOf(log, startBytes)) {
      const rows = decodeLines(bytes).flatMap((line) => parseRowsToSum(line).entries);
      for (const row of rows) if (row.at >= since) batch.add(row, offsetBytes);
    }
  });
  return batch;
}

/** Running sums over the meter, and lists of its rows. The lists take longer to make, so no sum waits for them. */
export class MeterSummary {
  private readonly sums: Follower;
  private readonly lists: Follower;

  constructor(
    readonly meterPath: string,
    private readonly onProgress?: Progress,
  ) {
    this.sums = followerOf(meterPath, 'summary', sumSchema(), {
      parseLine: parseRowsToSum,
      startBatch: () => new SumBatch(),
    });
    this.lists = followerOf(meterPath, 'lists', LIST_SCHEMA, {
      parseLine: parseRows,
      startBatch: () => new ListBatch(),
    });
  }

  /** Runs `query` on the lists of conversations, receipts and recalled memories. */
  read<Result>(query: Query<Result>): Result {
    return this.follow(this.lists, query);
  }

  /** Runs `query` on the sums. For a time `since` that does not begin a local day, the rows are summed anew. */
  readSums<Result>(query: Query<Result>, since?: number): Result {
    if (!since || since === startOfDay(dayNumberOf(since))) return this.follow(this.sums, query);
    const startBytes = this.readSums((db) => firstOffsetSince(db, since));
    const recent = new DerivedDatabase(sumSchema());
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
    this.sums.database.close();
    this.lists.database.close();
  }

  private follow<Result>({ database, reader }: Follower, query: Query<Result>): Result {
    return database.use((db) => {
      followLog(db, this.meterPath, reader, { onProgress: this.onProgress });
      return db.transaction('read', () => query(db));
    });
  }
}
