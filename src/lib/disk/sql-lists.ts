import type { Sqlite, SqlValue } from './sqlite.js';

/** For `WHERE x IN ${LIST}`, with the values as one JSON array. */
export const LIST = '(SELECT value FROM json_each(?))';

/** `SELECT` over rows passed as one JSON array: a call into libsql costs far more than a row does. */
export function selectFromRows(columnCount: number): string {
  const columns = Array.from({ length: columnCount }, (_, at) => `value ->> ${at}`);
  return `SELECT ${columns.join(', ')} FROM json_each(?)`;
}

export function insertRows(db: Sqlite, insert: string, rows: readonly (readonly SqlValue[])[]): void {
  if (rows[0]) db.run(`${insert} ${selectFromRows(rows[0].length)}`, JSON.stringify(rows));
}
