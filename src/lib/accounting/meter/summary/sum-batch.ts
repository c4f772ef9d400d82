import type { Sqlite } from '../../../disk/sqlite.js';
import { hashText } from '../../../text/fingerprint.js';
import type { ReadRow } from '../read-rows.js';
import { dayNumberOf } from './days.js';
import type { MeteredProject } from './queries.js';
import { entryOf, upsert } from './sums.js';
import { identityOf, NO_PROJECT } from './tables.js';
import { TallyBatch } from './tally-batch.js';
import { TopicBatch } from './topic-uses.js';

type Task = { project: string } & Partial<Record<'full' | 'thin', [outcome: string, at: number]>>;

const PROJECT_MERGE = 'firstAt = min(firstAt, excluded.firstAt), lastAt = max(lastAt, excluded.lastAt)';

const TASK_MERGE = ['project', 'fullOutcome', 'fullAt', 'thinOutcome', 'thinAt']
  .map((column) => `${column} = coalesce(excluded.${column}, ${column})`)
  .join(', ');

/** Sums many rows in memory, because a call into SQLite costs far more than a row does. */
export class SumBatch {
  private readonly tallies = new TallyBatch();
  private readonly topics = new TopicBatch();
  private readonly dayOffsets = new Map<number, number>();
  private readonly projects = new Map<string, MeteredProject>();
  private readonly tasks = new Map<string, Task>();

  /** @param offsetBytes a line's start at or before the row. */
  add(row: ReadRow, offsetBytes: number): void {
    const day = dayNumberOf(row.at);
    const project = this.noteProject(row);
    if (!this.dayOffsets.has(day)) this.dayOffsets.set(day, offsetBytes);
    this.tallies.add(row, day, project);
    this.topics.add(row, day, project);
    if (row.kind !== 'ledger' && row.mode && row.taskId && row.outcome && !row.synthetic) {
      this.tasks.set(row.taskId, { ...this.tasks.get(row.taskId), project, [row.mode]: [row.outcome, row.at] });
    }
  }

  saveTo(db: Sqlite): void {
    this.tallies.saveTo(db);
    this.topics.saveTo(db);
    upsert(db, 'day_offsets', 'firstOffset = min(firstOffset, excluded.firstOffset)', this.dayOffsets, (day) => day);
    upsert(db, 'projects', PROJECT_MERGE, this.projects.values(), ({ key, ref, firstAt, lastAt }) => [
      key,
      JSON.stringify(ref),
      firstAt,
      lastAt,
    ]);
    upsert(db, 'tasks', TASK_MERGE, this.tasks, ([taskId, { project, full, thin }]) => [
      JSON.stringify(taskId),
      project,
      ...[full, thin].flatMap((run) => (run ? [JSON.stringify(run[0]), run[1]] : [null, null])),
    ]);
  }

  /** Returns the key of the row's project. */
  private noteProject({ project: ref, at }: ReadRow): string {
    if (!ref) return NO_PROJECT;
    const name = identityOf(ref);
    const project = entryOf(this.projects, name, () => ({ key: hashText(name), ref, firstAt: at, lastAt: at }));
    project.firstAt = Math.min(project.firstAt, at);
    project.lastAt = Math.max(project.lastAt, at);
    return project.key;
  }
}
