import type { Sqlite } from '../../../disk/sqlite.js';
import { fileOfPiece } from '../../../text/piece-id.js';
import { isTopic } from '../../../topics/reach.js';
import type { ReadRow } from '../read-rows.js';
import { type RowFilter, whereOf } from './queries.js';
import { adding, entryOf, upsert } from './sums.js';
import { TOPIC_USES } from './tables.js';

/** `pushed` includes `denied`. `contexts` counts each context that got the topic's text once, by whatever road. */
export type TopicUses = Record<(typeof TOPIC_USES)[number], number> & {
  /** Of the last text that it had. */
  hash?: string | null;
};

export const noUses = (): TopicUses => ({ pushed: 0, named: 0, opened: 0, denied: 0, contexts: 0 });

const USE_OF = { whole: 'pushed', pointer: 'named', opened: 'opened' } as const;

export class TopicBatch {
  private readonly topics = new Map<string, { keys: [number, string, string]; uses: TopicUses }>();

  add({ topics = [], memoryIds = [] }: ReadRow, day: number, project: string): void {
    if (topics.length === 0 && !memoryIds.some(isTopic)) return;
    const usesOf = (path: string): TopicUses =>
      entryOf(this.topics, `${day} ${project} ${path}`, () => ({
        keys: [day, project, JSON.stringify(path)] as [number, string, string],
        uses: noUses(),
      })).uses;
    for (const { path, arrives, by, again, hash, textHash } of topics) {
      if (arrives === 'no') continue;
      const uses = usesOf(path);
      uses.hash = textHash ?? hash ?? uses.hash;
      uses[USE_OF[arrives]]++;
      if (by === 'command') uses.denied++;
      if (arrives !== 'pointer' && !again) uses.contexts++;
    }
    // A recall takes topics by the piece. That says nothing of whether the whole was needed.
    for (const path of new Set(memoryIds.filter(isTopic).map(fileOfPiece))) if (path) usesOf(path).pushed++;
  }

  saveTo(db: Sqlite): void {
    upsert(
      db,
      'topics',
      `hash = coalesce(excluded.hash, hash), ${adding(TOPIC_USES)}`,
      this.topics.values(),
      ({ keys, uses }) => [...keys, uses.hash ?? null, ...TOPIC_USES.map((use) => uses[use])],
    );
  }
}

/** By the topics' paths. */
export function topicUses(db: Sqlite, filter: RowFilter): Map<string, TopicUses> {
  const [where, ...values] = whereOf(filter, 'day');
  const totals = TOPIC_USES.map((use) => `total(${use}) AS ${use}`).join(', ');
  const rows = db.all<TopicUses & { path: string; lastDay: number }>(
    // SQLite takes `hash` from the row that has the maximum.
    `SELECT path, hash, max(day) AS lastDay, ${totals} FROM topics WHERE ${where} GROUP BY path`,
    ...values,
  );
  return new Map(rows.map(({ path, lastDay: _, ...uses }) => [JSON.parse(path) as string, uses]));
}
