import type { Schema } from '../../../disk/derived-database.js';
import { FOLLOWER_TABLES } from '../../../disk/log-follower.js';
import { TALLY_FIELDS } from './tally.js';

/** The latest of all, and besides those, enough of each project that a busy one does not crowd out a quiet one. */
export const KEPT_RECEIPTS = { overall: 1000, ofEachProject: 200 };

/** The key of the rows that name no project. Any other is a hash of the project as its rows give it. */
export const NO_PROJECT = '';

export const TOPIC_USES = ['pushed', 'named', 'opened', 'denied', 'contexts'] as const;

const TALLY = TALLY_FIELDS.map((field) => `"${field}" NUMERIC`).join(', ');

export const SUMMARY_SCHEMA: Schema = {
  // Raise this when the tables or the way rows are counted change: every summary then rebuilds itself.
  version: 7,
  // Users' text is stored as JSON, keys included. The first two tables of sums repeat the third, for speed.
  tables: `${FOLLOWER_TABLES}
    CREATE TABLE agents (project TEXT, agent TEXT, ${TALLY}, PRIMARY KEY (project, agent)) WITHOUT ROWID;
    CREATE TABLE days (day INTEGER, project TEXT, ${TALLY}, PRIMARY KEY (day, project)) WITHOUT ROWID;
    CREATE TABLE agent_days (
      day INTEGER, project TEXT, agent TEXT, ${TALLY}, PRIMARY KEY (day, project, agent)
    ) WITHOUT ROWID;
    CREATE TABLE day_offsets (day INTEGER PRIMARY KEY, firstOffset INTEGER);
    CREATE TABLE projects (project TEXT PRIMARY KEY, json TEXT, lastAt INTEGER) WITHOUT ROWID;
    CREATE TABLE conversations (
      id TEXT PRIMARY KEY, project TEXT, client TEXT, firstAt INTEGER, lastAt INTEGER, firstOffset INTEGER,
      rowCount INTEGER, runs INTEGER, netTokens NUMERIC
    ) WITHOUT ROWID;
    CREATE INDEX conversations_by_age ON conversations (lastAt, project);
    CREATE TABLE topics (
      day INTEGER, project TEXT, path TEXT, ${TOPIC_USES.join(', ')}, PRIMARY KEY (project, day, path)
    ) WITHOUT ROWID;
    CREATE TABLE recalls (id TEXT PRIMARY KEY, count INTEGER, lastAt INTEGER) WITHOUT ROWID;
    CREATE TABLE tasks (
      task TEXT PRIMARY KEY, project TEXT, fullOutcome TEXT, fullAt INTEGER, thinOutcome TEXT, thinAt INTEGER
    ) WITHOUT ROWID;
    CREATE TABLE receipts (seq INTEGER PRIMARY KEY, project TEXT, at INTEGER, json TEXT);
    CREATE INDEX receipts_by_age ON receipts (at);
    CREATE INDEX receipts_by_project ON receipts (project, at);`,
};
