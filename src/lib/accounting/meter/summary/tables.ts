import { timeZoneKey } from '../../../conversations/days.js';
import type { Schema } from '../../../disk/derived-database.js';
import { FOLLOWER_TABLES } from '../../../disk/log-follower.js';
import type { ProjectRef } from '../../../disk/project.js';
import { hashText } from '../../../text/fingerprint.js';
import { TALLY_FIELDS } from './tally.js';

/** The latest of all, and besides those, enough of each project that a busy one does not crowd out a quiet one. */
export const KEPT_RECEIPTS = { overall: 1000, ofEachProject: 200 };

/** The key of the rows that name no project. Any other is a hash of the project's identity. */
export const NO_PROJECT = '';

export const identityOf = ({ id, origin, path }: ProjectRef): string => `${id}\n${origin}\n${path}`;

export const TOPIC_USES = ['pushed', 'named', 'opened', 'denied', 'contexts'] as const;

const TALLY = TALLY_FIELDS.map((field) => `"${field}" NUMERIC`).join(', ');

/** Raise this when the tables or the way rows are counted change: every summary then rebuilds itself. */
const VERSION = 9;

// Users' text is stored as JSON, keys included. `agent_days` has one row for all of a day's agents in a batch, since a
// row for each agent would take longer to write than the meter takes to read.
const SUM_TABLES = `${FOLLOWER_TABLES}
    CREATE TABLE agents (
      project TEXT, agent TEXT, lastAt INTEGER, ${TALLY}, PRIMARY KEY (project, agent)
    ) WITHOUT ROWID;
    CREATE TABLE days (day INTEGER, project TEXT, ${TALLY}, PRIMARY KEY (day, project)) WITHOUT ROWID;
    CREATE TABLE agent_days (day INTEGER, project TEXT, json TEXT);
    CREATE INDEX agent_days_by_age ON agent_days (day);
    CREATE TABLE day_offsets (day INTEGER PRIMARY KEY, firstOffset INTEGER);
    CREATE TABLE projects (project TEXT PRIMARY KEY, json TEXT, firstAt INTEGER, lastAt INTEGER) WITHOUT ROWID;
    CREATE TABLE topics (
      day INTEGER, project TEXT, path TEXT, hash TEXT, ${TOPIC_USES.join(', ')}, PRIMARY KEY (project, day, path)
    ) WITHOUT ROWID;
    CREATE TABLE tasks (
      task TEXT PRIMARY KEY, project TEXT, fullOutcome TEXT, fullAt INTEGER, thinOutcome TEXT, thinAt INTEGER
    ) WITHOUT ROWID;`;

const LIST_TABLES = `${FOLLOWER_TABLES}
    CREATE TABLE conversations (
      id TEXT PRIMARY KEY, project TEXT, client TEXT, firstAt INTEGER, lastAt INTEGER, firstOffset INTEGER,
      rowCount INTEGER, runs INTEGER, netTokens NUMERIC
    ) WITHOUT ROWID;
    CREATE INDEX conversations_by_age ON conversations (lastAt, project);
    CREATE TABLE recalls (id TEXT PRIMARY KEY, count INTEGER, lastAt INTEGER) WITHOUT ROWID;
    CREATE TABLE receipts (seq INTEGER PRIMARY KEY, project TEXT, at INTEGER, json TEXT);
    CREATE INDEX receipts_by_age ON receipts (at);
    CREATE INDEX receipts_by_project ON receipts (project, at);`;

export const LIST_SCHEMA: Schema = { version: VERSION, tables: LIST_TABLES };

/** Days are local, so a summary that was made in another time zone counts as one of another version. */
export function sumSchema(): Schema {
  return { version: Number.parseInt(hashText(`${VERSION} ${timeZoneKey()}`), 36) % 2 ** 31, tables: SUM_TABLES };
}
