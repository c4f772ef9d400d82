// A conversation is a session with its sub-agents and all that follows its compactions. Only its sums are kept:
// its rows are read from the meter when they are asked for.
import { decodeLines, stretchesOf, withLineLog } from '../../../disk/line-log.js';
import { LIST } from '../../../disk/sql-lists.js';
import type { Sqlite } from '../../../disk/sqlite.js';
import { parseRows, type ReadRow } from '../read-rows.js';
import { type RowFilter, whereOf } from './queries.js';
import { adding, entryOf, upsert } from './sums.js';
import { NO_PROJECT } from './tables.js';

export interface ConversationSums {
  id: string;
  project: string;
  client?: string;
  firstAt: number;
  lastAt: number;
  /** A line's start at or before its first row. */
  firstOffset: number;
  rowCount: number;
  runs: number;
  netTokens: number;
}

type Stored = Omit<ConversationSums, 'client'> & { client: string | null };

const MERGE = `project = iif(project = '${NO_PROJECT}', excluded.project, project),
  client = coalesce(client, excluded.client), firstAt = min(firstAt, excluded.firstAt),
  lastAt = max(lastAt, excluded.lastAt), ${adding(['rowCount', 'runs', 'netTokens'])}`;

export const conversationOf = ({ contextId }: ReadRow): string | undefined => contextId?.split('/', 1)[0] || undefined;

export class ConversationBatch {
  private readonly conversations = new Map<string, ConversationSums>();

  add(row: ReadRow, project: string, firstOffset: number): void {
    const id = conversationOf(row);
    if (id === undefined) return;
    const sums = entryOf(this.conversations, id, (): ConversationSums => {
      return { id, project, firstAt: row.at, lastAt: row.at, firstOffset, rowCount: 0, runs: 0, netTokens: 0 };
    });
    sums.project ||= project;
    sums.client ??= row.client;
    sums.firstAt = Math.min(sums.firstAt, row.at);
    sums.lastAt = Math.max(sums.lastAt, row.at);
    sums.rowCount++;
    if (row.kind !== 'ledger') sums.runs++;
    sums.netTokens += row.netTokens ?? 0;
  }

  saveTo(db: Sqlite): void {
    upsert(db, 'conversations', MERGE, this.conversations.values(), (sums) => [
      JSON.stringify(sums.id),
      sums.project,
      sums.client === undefined ? null : JSON.stringify(sums.client),
      ...[sums.firstAt, sums.lastAt, sums.firstOffset, sums.rowCount, sums.runs, sums.netTokens],
    ]);
  }
}

function fromStored({ id, client, ...sums }: Stored): ConversationSums {
  return {
    ...sums,
    id: JSON.parse(id) as string,
    client: client === null ? undefined : (JSON.parse(client) as string),
  };
}

/** The latest to be active first. */
export function latestConversations(db: Sqlite, filter: RowFilter, limit: number): ConversationSums[] {
  const [where, ...values] = whereOf(filter, 'lastAt');
  const select = `SELECT * FROM conversations WHERE ${where} ORDER BY lastAt DESC LIMIT ?`;
  return db.all<Stored>(select, ...values, limit).map(fromStored);
}

const keysOf = (ids: readonly string[]): string => JSON.stringify(ids.map((id) => JSON.stringify(id)));

export function conversationCount(db: Sqlite, filter: RowFilter, besides: readonly string[]): number {
  const [where, ...values] = whereOf(filter, 'lastAt');
  const select = `SELECT count(*) AS total FROM conversations WHERE ${where} AND id NOT IN ${LIST}`;
  return db.all<{ total: number }>(select, ...values, keysOf(besides))[0]?.total ?? 0;
}

export function findConversations(db: Sqlite, ids: readonly string[]): ConversationSums[] {
  return db.all<Stored>(`SELECT * FROM conversations WHERE id IN ${LIST}`, keysOf(ids)).map(fromStored);
}

/** In the order in which they were written. */
export function rowsOfConversation(meterPath: string, { id, firstOffset, rowCount }: ConversationSums): ReadRow[] {
  const written = JSON.stringify(id).slice(0, -1);
  const rows: ReadRow[] = [];
  withLineLog(meterPath, (log) => {
    for (const { bytes } of stretchesOf(log, firstOffset)) {
      const lines = bytes.includes(written) ? decodeLines(bytes).filter((line) => line.includes(written)) : [];
      rows.push(...lines.flatMap((line) => parseRows(line).entries).filter((row) => conversationOf(row) === id));
      if (rows.length >= rowCount) return;
    }
  });
  return rows;
}
