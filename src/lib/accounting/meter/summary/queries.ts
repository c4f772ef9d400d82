import type { Sqlite } from '../../../disk/sqlite.js';
import type { ReadRow } from '../read-rows.js';
import { DAY_MS } from './batch.js';
import type { Tally } from './tally.js';

export interface RecallCount {
  recalls: number;
  lastRecalledAt: number | null;
}

/** Tasks that were run both with all memory (`full`) and with a recall (`thin`), by the last outcome of each. */
export interface PairedRuns {
  pairs: number;
  sameOutcome: number;
}

export interface NumberedRow extends ReadRow {
  /** Tells it from the other rows while the meter only grows, so that a list can keep its place. */
  number: number;
}

export function agentTallies(db: Sqlite): Map<string, Tally> {
  const rows = db.all<{ agent: string; tally: string }>('SELECT agent, tally FROM agents');
  return new Map(rows.map(({ agent, tally }) => [JSON.parse(agent) as string, JSON.parse(tally) as Tally]));
}

/** The last UTC days that have rows, as YYYY-MM-DD, oldest first. */
export function dayTallies(db: Sqlite, days: number): [day: string, tally: Tally][] {
  const rows = db.all<{ day: number; tally: string }>('SELECT day, tally FROM days ORDER BY day DESC LIMIT ?', days);
  return rows
    .reverse()
    .map(({ day, tally }) => [new Date(day * DAY_MS).toISOString().slice(0, 10), JSON.parse(tally) as Tally]);
}

/** No row from the time `since` on lies before this offset. Undefined if there is no such row. */
export function firstOffsetSince(db: Sqlite, since: number): number | undefined {
  const select = 'SELECT min(firstOffset) AS first FROM days WHERE day >= ?';
  return db.all<{ first: number | null }>(select, Math.floor(since / DAY_MS))[0]?.first ?? undefined;
}

export function pairedRuns(db: Sqlite): PairedRuns {
  const [counts] = db.all<PairedRuns>(
    `SELECT count(*) AS pairs, total(fullOutcome = thinOutcome) AS sameOutcome FROM tasks
     WHERE fullOutcome IS NOT NULL AND thinOutcome IS NOT NULL`,
  );
  return { pairs: counts?.pairs ?? 0, sameOutcome: counts?.sameOutcome ?? 0 };
}

/** Newest first, and how many are kept. */
export function latestRows(db: Sqlite, offset: number, limit: number): { rows: NumberedRow[]; total: number } {
  const select = 'SELECT seq, json FROM receipts ORDER BY at DESC, seq DESC LIMIT ? OFFSET ?';
  return {
    rows: db
      .all<{ seq: number; json: string }>(select, limit, offset)
      .map(({ seq, json }) => ({ ...(JSON.parse(json) as ReadRow), number: seq })),
    total: db.all<{ total: number }>('SELECT count(*) AS total FROM receipts')[0]?.total ?? 0,
  };
}

/** For the given memories, or for all. One that was never recalled is left out. */
export function recallCounts(db: Sqlite, ids?: readonly string[]): Map<string, RecallCount> {
  const select = "SELECT group_concat('[' || id || ',' || count || ',' || lastAt || ']') AS rows FROM recalls";
  const keys = ids && JSON.stringify(ids.map((id) => JSON.stringify(id)));
  const [found] = keys
    ? db.all<{ rows: string | null }>(`${select} WHERE id IN (SELECT value FROM json_each(?))`, keys)
    : db.all<{ rows: string | null }>(select);
  const rows = JSON.parse(`[${found?.rows ?? ''}]`) as [string, number, number][];
  return new Map(rows.map(([id, recalls, lastRecalledAt]) => [id, { recalls, lastRecalledAt }]));
}
