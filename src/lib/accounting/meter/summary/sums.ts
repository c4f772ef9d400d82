import type { Sqlite, SqlValue } from '../../../disk/sqlite.js';

const ROWS_A_CALL = 1000;

export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const known = map.get(key);
  if (known) return known;
  const created = create();
  map.set(key, created);
  return created;
}

/** The part of an upsert that adds the new row's figures to the stored ones. */
export const adding = (fields: readonly string[]): string =>
  fields.map((field) => `"${field}" = "${field}" + excluded."${field}"`).join(', ');

/** `rowOf` gives a value for each of the table's columns. */
export function upsert<Item>(
  db: Sqlite,
  table: string,
  merge: string,
  items: Iterable<Item>,
  rowOf: (item: Item) => SqlValue[],
): void {
  const all = [...items];
  for (let at = 0; at < all.length; at += ROWS_A_CALL) {
    const rows = all.slice(at, at + ROWS_A_CALL).map(rowOf);
    const columns = rows[0]?.map((_, column) => `value ->> ${column}`).join(', ');
    db.run(
      `INSERT INTO ${table} SELECT ${columns} FROM json_each(?) WHERE true ON CONFLICT DO UPDATE SET ${merge}`,
      JSON.stringify(rows),
    );
  }
}
