import type { ProjectRef } from '../../../disk/project.js';
import { LIST } from '../../../disk/sql-lists.js';
import type { Sqlite, SqlValue } from '../../../disk/sqlite.js';
import type { CreditedRow } from '../credit.js';
import type { ReadRow } from '../read-rows.js';
import { dateOfDay, dayNumberOf } from './days.js';
import { entryOf } from './sums.js';
import { addTo, emptyTally, TALLY_FIELDS, type Tally } from './tally.js';
import type { PackedTally } from './tally-batch.js';

/** Which rows count. */
export interface RowFilter {
  /** Keys from `meteredProjects`, or `NO_PROJECT`. */
  projects?: readonly string[];
  /** Sums are kept by local day, so for them it stands for the start of its day. */
  since?: number;
}

export interface MeteredProject {
  key: string;
  ref: ProjectRef;
  firstAt: number;
  lastAt: number;
}

export interface RecallCount {
  recalls: number;
  lastRecalledAt: number | null;
}

/** Tasks that were run both with all memory (`full`) and with a recall (`thin`), by the last outcome of each. */
export interface PairedRuns {
  pairs: number;
  sameOutcome: number;
}

export interface NumberedRow extends CreditedRow {
  /** Tells it from the other rows while the meter only grows, so that a list can keep its place. */
  number: number;
}

/** @param time the table's column of days, or an expression for its time. */
export function whereOf({ projects, since }: RowFilter, time: string): [sql: string, ...values: SqlValue[]] {
  const conditions: [string, SqlValue][] = [];
  if (projects) conditions.push([`project IN ${LIST}`, JSON.stringify(projects)]);
  if (since) conditions.push([`${time} >= ?`, time === 'day' ? dayNumberOf(since) : since]);
  return [conditions.map(([sql]) => sql).join(' AND ') || 'true', ...conditions.map(([, value]) => value)];
}

const TOTALS = TALLY_FIELDS.map((field) => `total("${field}") AS "${field}"`).join(', ');

/** The highest keys first. */
function talliesBy<Key>(db: Sqlite, key: string, table: string, filter: RowFilter, limit = -1): [Key, Tally][] {
  const [where, ...values] = whereOf(filter, 'day');
  const select = `SELECT ${key} AS key, ${TOTALS} FROM ${table} WHERE ${where} GROUP BY 1 ORDER BY 1 DESC LIMIT ?`;
  return db.all<Tally & { key: Key }>(select, ...values, limit).map(({ key: found, ...tally }) => [found, tally]);
}

/** By agent, and then by project. */
export function agentTallies(db: Sqlite, filter: RowFilter): Map<string, Map<string, Tally>> {
  const tallies = new Map<string, Map<string, Tally>>();
  const tallyOf = (agent: string, project: string): Tally =>
    entryOf(
      entryOf(tallies, agent, () => new Map()),
      project,
      emptyTally,
    );
  const [where, ...values] = whereOf(filter, 'day');
  if (!filter.since) {
    const rows = db.all<Tally & { agent: string; project: string }>(`SELECT * FROM agents WHERE ${where}`, ...values);
    for (const row of rows) addTo(tallyOf(JSON.parse(row.agent) as string, row.project), row);
    return tallies;
  }
  for (const row of db.all<{ project: string; json: string }>(`SELECT * FROM agent_days WHERE ${where}`, ...values)) {
    for (const [agent, figures] of JSON.parse(row.json) as PackedTally[]) {
      const tally = tallyOf(agent, row.project);
      for (const [at, field] of TALLY_FIELDS.entries()) tally[field] += figures[at] ?? 0;
    }
  }
  return tallies;
}

export function agentCount(db: Sqlite, filter: RowFilter): number {
  const [where, ...values] = whereOf(filter, 'lastAt');
  const select = `SELECT count(DISTINCT agent) AS count FROM agents WHERE ${where}`;
  return db.all<{ count: number }>(select, ...values)[0]?.count ?? 0;
}

/** By the projects' keys. */
export function projectTallies(db: Sqlite, filter: RowFilter): Map<string, Tally> {
  return new Map(talliesBy<string>(db, 'project', filter.since ? 'days' : 'agents', filter));
}

/** The last local days that have rows, as YYYY-MM-DD, oldest first. */
export function dayTallies(db: Sqlite, filter: RowFilter, days: number): [day: string, tally: Tally][] {
  return talliesBy<number>(db, 'day', 'days', filter, days)
    .reverse()
    .map(([day, tally]) => [dateOfDay(day), tally]);
}

export function meteredProjects(db: Sqlite): MeteredProject[] {
  return db
    .all<{ project: string; json: string; firstAt: number; lastAt: number }>('SELECT * FROM projects')
    .map(({ project, json, ...times }) => ({ key: project, ref: JSON.parse(json) as ProjectRef, ...times }));
}

/** No row from the time `since` on lies before this offset. Undefined if there is no such row. */
export function firstOffsetSince(db: Sqlite, since: number): number | undefined {
  const select = 'SELECT min(firstOffset) AS first FROM day_offsets WHERE day >= ?';
  return db.all<{ first: number | null }>(select, dayNumberOf(since))[0]?.first ?? undefined;
}

export function pairedRuns(db: Sqlite, filter: RowFilter): PairedRuns {
  const [where, ...values] = whereOf(filter, 'min(fullAt, thinAt)');
  const [counts] = db.all<PairedRuns>(
    `SELECT count(*) AS pairs, total(fullOutcome = thinOutcome) AS sameOutcome FROM tasks
     WHERE fullOutcome IS NOT NULL AND thinOutcome IS NOT NULL AND ${where}`,
    ...values,
  );
  return { pairs: counts?.pairs ?? 0, sameOutcome: counts?.sameOutcome ?? 0 };
}

/** Newest first, and how many are kept. */
export function latestRows(
  db: Sqlite,
  filter: RowFilter,
  offset: number,
  limit: number,
): { rows: NumberedRow[]; total: number } {
  const [where, ...values] = whereOf(filter, 'at');
  const select = `SELECT seq, json FROM receipts WHERE ${where} ORDER BY at DESC, seq DESC LIMIT ? OFFSET ?`;
  return {
    rows: db
      .all<{ seq: number; json: string }>(select, ...values, limit, offset)
      .map(({ seq, json }) => ({ ...(JSON.parse(json) as ReadRow), number: seq })),
    total: db.all<{ total: number }>(`SELECT count(*) AS total FROM receipts WHERE ${where}`, ...values)[0]?.total ?? 0,
  };
}

export function rowNumbered(db: Sqlite, number: number): CreditedRow | undefined {
  const [row] = db.all<{ json: string }>('SELECT json FROM receipts WHERE seq = ?', number);
  return row && (JSON.parse(row.json) as ReadRow);
}

export function recalledSince(db: Sqlite, since: number): string[] {
  const select = 'SELECT group_concat(id) AS ids FROM recalls WHERE lastAt >= ?';
  return JSON.parse(`[${db.all<{ ids: string | null }>(select, since)[0]?.ids ?? ''}]`) as string[];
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
