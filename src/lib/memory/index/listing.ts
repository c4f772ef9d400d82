// Pages of stored memories for their owner. Unlike recall, this sees every scope and disabled memories too.

import { LIST } from '../../disk/sql-lists.js';
import type { Sqlite, SqlValue } from '../../disk/sqlite.js';
import { shortId } from '../store/record.js';
import { type Collection, idsOf } from './collections.js';

export interface Listing {
  collections: readonly Collection[];
  agentId?: string;
  /**
   * Every word or "quoted phrase" of it must occur in the text, tags, cues, agent or id, in any letter case.
   * `#word` also finds that tag.
   */
  search?: string;
  /** Further conditions on `records`, each with one value. */
  conditions?: readonly [sql: string, value: SqlValue][];
}

const MAX_WORDS = 12;
const MAX_WORD_CHARACTERS = 200;
const SEARCHED = "concat_ws(' ', json ->> 'text', json ->> 'tags', json ->> 'cues', json ->> 'agentId', id)";
const SEARCHED_TAGS = `concat_ws(' ', ${SEARCHED}, (SELECT group_concat('#' || value, ' ') FROM json_each(records.json, '$.tags')))`;
/** A phrase in straight or curly quotes, whose closing one may be yet to be typed, or a word. */
const TERM = /["“]([^"”\0]*)["”]?|[^\s\0]+/g;

const likePattern = (word: string): string => `%${word.replace(/[\\%_]/g, '\\$&')}%`;

function globPattern(word: string): string {
  const anyCase = (character: string): string => {
    const forms = new Set([character, character.toLowerCase(), character.toUpperCase()]);
    const letters = [...forms].filter((form) => [...form].length === 1).join('');
    return letters === character && !'*?['.includes(character) ? character : `[${letters}]`;
  };
  return `*${[...word].map(anyCase).join('')}*`;
}

/** LIKE is quick but knows only ASCII's letter case. Trying it on the raw JSON first spares most rows the parsing. */
function conditionsFor(word: string): [sql: string, value: SqlValue][] {
  if (word.startsWith('#')) return [[`${SEARCHED_TAGS} GLOB ?`, globPattern(word)]];
  if (!/^[ -~]+$/.test(word)) return [[`${SEARCHED} GLOB ?`, globPattern(word)]];
  return [
    ["json LIKE ? ESCAPE '\\'", likePattern(JSON.stringify(word).slice(1, -1))],
    [`${SEARCHED} LIKE ? ESCAPE '\\'`, likePattern(word)],
  ];
}

function whereClause({
  collections,
  agentId,
  search = '',
  conditions: further = [],
}: Listing): [sql: string, ...values: SqlValue[]] {
  const words = [...search.matchAll(TERM)]
    .map(([word, phrase]) => phrase ?? word)
    .filter(Boolean)
    .slice(0, MAX_WORDS);
  const conditions: [string, SqlValue][] = words.flatMap((word) => conditionsFor(word.slice(0, MAX_WORD_CHARACTERS)));
  conditions.push(...further);
  if (agentId !== undefined) conditions.push(["json ->> 'agentId' = ?", agentId]);
  // When every row must be read anyway, the plus keeps SQLite from doing so in the index's order.
  conditions.unshift([`${conditions.length > 0 ? '+' : ''}collection IN ${LIST}`, idsOf(collections)]);
  return [conditions.map(([sql]) => sql).join(' AND '), ...conditions.map(([, value]) => value)];
}

function column<Value>(db: Sqlite, select: string, values: SqlValue[]): Value[] {
  const [row] = db.all<{ list: string }>(`SELECT json_group_array(item) AS list FROM (${select})`, ...values);
  return JSON.parse(row?.list ?? '[]') as Value[];
}

/** One page of ids, pinned first and then newest, and the number of matches. */
export function newestIds(
  db: Sqlite,
  listing: Listing,
  offset: number,
  limit: number,
): { ids: string[]; total: number } {
  const [where, ...values] = whereClause(listing);
  const order = 'ORDER BY pinned DESC, updatedAt DESC, seq DESC';
  const rows = column<number>(db, `SELECT seq AS item FROM records WHERE ${where} ${order}`, values);
  const page = JSON.stringify(rows.slice(offset, offset + limit));
  return {
    ids: column(db, `SELECT id AS item FROM records WHERE seq IN ${LIST} ${order}`, [page]),
    total: rows.length,
  };
}

/** The ids of all matches, in the order in which they were first stored. */
export function oldestIds(db: Sqlite, listing: Listing): string[] {
  const [where, ...values] = whereClause(listing);
  return column(db, `SELECT id AS item FROM records WHERE ${where} ORDER BY seq`, values);
}

/** The short id, made longer if another memory starts the same way. */
export function unambiguousId(db: Sqlite, id: string): string {
  const short = shortId(id);
  const select = 'SELECT id FROM records WHERE id >= ? AND id < ? AND id != ?';
  const rivals = short === id ? [] : db.all<{ id: string }>(select, short, `${short}\u{10ffff}`, id);
  let prefix = short;
  while (prefix !== id && rivals.some((rival) => rival.id.startsWith(prefix))) prefix = id.slice(0, prefix.length + 1);
  return prefix;
}
