import type { Sqlite, SqlValue } from '../../../disk/sqlite.js';
import { fileOfPiece } from '../../../text/piece-id.js';
import type { ReadRow } from '../read-rows.js';
import { KEPT_RECEIPTS } from './tables.js';
import { addTallies, countRow, emptyTally, type Tally } from './tally.js';

export const DAY_MS = 86_400_000;

const ROWS_A_CALL = 1000;

function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const known = map.get(key);
  if (known) return known;
  const created = create();
  map.set(key, created);
  return created;
}

function withStored(db: Sqlite, select: string, key: string | number, tally: Tally): string {
  const stored = db.all<{ tally: string }>(select, key).map((row) => JSON.parse(row.tally) as Tally);
  return JSON.stringify(addTallies([...stored, tally]));
}

const jsonOrNull = (text: string | undefined): string | null => (text === undefined ? null : JSON.stringify(text));

/** For a table of three columns. */
function upsert<Item>(
  db: Sqlite,
  table: string,
  merge: string,
  items: readonly Item[],
  rowOf: (item: Item) => SqlValue[],
): void {
  const sql = `INSERT INTO ${table} SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?) WHERE true
    ON CONFLICT DO UPDATE SET ${merge}`;
  for (let at = 0; at < items.length; at += ROWS_A_CALL)
    db.run(sql, JSON.stringify(items.slice(at, at + ROWS_A_CALL).map(rowOf)));
}

/** Sums many rows in memory, because a call into SQLite costs far more than a row does. */
export class Batch {
  private readonly agents = new Map<string, Tally>();
  private readonly days = new Map<number, { tally: Tally; firstOffset: number }>();
  private readonly recalls = new Map<string, [count: number, lastAt: number]>();
  private readonly tasks = new Map<string, { full?: string; thin?: string }>();
  private receipts: ReadRow[] = [];

  /** @param offsetBytes a line's start at or before the row. */
  add(row: ReadRow, offsetBytes: number): void {
    const day = entryOf(this.days, Math.floor(row.at / DAY_MS), () => ({
      tally: emptyTally(),
      firstOffset: offsetBytes,
    }));
    countRow(day.tally, row);
    countRow(entryOf(this.agents, row.agentId, emptyTally), row);
    if (row.kind === 'ledger') return;

    for (const id of row.memoryIds ?? []) {
      const recall = entryOf(this.recalls, id, (): [number, number] => [0, 0]);
      recall[0]++;
      recall[1] = Math.max(recall[1], row.at);
    }
    if (row.mode && row.taskId && row.outcome && !row.synthetic) {
      entryOf(this.tasks, row.taskId, (): { full?: string; thin?: string } => ({}))[row.mode] = row.outcome;
    }
    if (this.receipts.push(row) > 2 * KEPT_RECEIPTS) this.dropOldReceipts();
  }

  saveTo(db: Sqlite): void {
    for (const [agentId, tally] of this.agents) {
      const key = JSON.stringify(agentId);
      const total = withStored(db, 'SELECT tally FROM agents WHERE agent = ?', key, tally);
      db.run('INSERT OR REPLACE INTO agents VALUES (?, ?)', key, total);
    }
    for (const [day, { tally, firstOffset }] of this.days) {
      const total = withStored(db, 'SELECT tally FROM days WHERE day = ?', day, tally);
      db.run(
        'INSERT INTO days VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET tally = excluded.tally',
        day,
        total,
        firstOffset,
      );
    }
    this.saveRecalls(db);
    this.saveTasks(db);
    this.saveReceipts(db);
  }

  private saveRecalls(db: Sqlite): void {
    // A piece's lines move with every edit of its file, so counting its recalls would say nothing.
    // In the table's own order, each of its pages is visited once.
    const ids = [...this.recalls.keys()].filter((id) => !fileOfPiece(id)).sort();
    upsert(db, 'recalls', 'count = count + excluded.count, lastAt = max(lastAt, excluded.lastAt)', ids, (id) => [
      JSON.stringify(id),
      ...(this.recalls.get(id) ?? []),
    ]);
  }

  private saveTasks(db: Sqlite): void {
    upsert(
      db,
      'tasks',
      'fullOutcome = coalesce(excluded.fullOutcome, fullOutcome), thinOutcome = coalesce(excluded.thinOutcome, thinOutcome)',
      [...this.tasks],
      ([taskId, { full, thin }]) => [taskId, full, thin].map(jsonOrNull),
    );
  }

  private saveReceipts(db: Sqlite): void {
    this.dropOldReceipts();
    db.run(
      "INSERT INTO receipts (at, json) SELECT value ->> 'at', value FROM json_each(?)",
      JSON.stringify(this.receipts),
    );
    db.run(
      'DELETE FROM receipts WHERE seq IN (SELECT seq FROM receipts ORDER BY at DESC, seq DESC LIMIT -1 OFFSET ?)',
      KEPT_RECEIPTS,
    );
  }

  private dropOldReceipts(): void {
    this.receipts = this.receipts.sort((a, b) => a.at - b.at).slice(-KEPT_RECEIPTS);
  }
}
