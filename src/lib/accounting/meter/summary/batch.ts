import type { ProjectRef } from '../../../disk/project.js';
import type { Sqlite } from '../../../disk/sqlite.js';
import { hashText } from '../../../text/fingerprint.js';
import { fileOfPiece } from '../../../text/piece-id.js';
import { creditFor } from '../credit.js';
import type { ReadRow } from '../read-rows.js';
import { ConversationBatch } from './conversations.js';
import { dayNumberOf } from './days.js';
import { ReceiptBatch } from './receipt-batch.js';
import { entryOf, upsert } from './sums.js';
import { NO_PROJECT } from './tables.js';
import { TallyBatch } from './tally-batch.js';
import { TopicBatch } from './topic-uses.js';

type Task = { project: string } & Partial<Record<'full' | 'thin', [outcome: string, at: number]>>;

const TASK_MERGE = ['project', 'fullOutcome', 'fullAt', 'thinOutcome', 'thinAt']
  .map((column) => `${column} = coalesce(excluded.${column}, ${column})`)
  .join(', ');

/** Sums many rows in memory, because a call into SQLite costs far more than a row does. */
export class Batch {
  private readonly tallies = new TallyBatch();
  private readonly conversations = new ConversationBatch();
  private readonly topics = new TopicBatch();
  private readonly dayOffsets = new Map<number, number>();
  private readonly projects = new Map<string, { key: string; ref: ProjectRef; lastAt: number }>();
  private readonly recalls = new Map<string, [count: number, lastAt: number]>();
  private readonly tasks = new Map<string, Task>();
  private readonly receipts = new ReceiptBatch();
  private lastRow: ReadRow | undefined;

  /** @param offsetBytes a line's start at or before the row. */
  add(row: ReadRow, offsetBytes: number): void {
    const day = dayNumberOf(row.at);
    const project = this.noteProject(row);
    if (!this.dayOffsets.has(day)) this.dayOffsets.set(day, offsetBytes);
    this.tallies.add(row, day, project);
    this.conversations.add(row, project, offsetBytes);
    this.topics.add(row, day, project);
    const credit = creditFor(row, this.lastRow);
    this.lastRow = row;
    if (row.kind === 'ledger') return;

    for (const id of row.memoryIds ?? []) {
      const recall = entryOf(this.recalls, id, (): [number, number] => [0, 0]);
      recall[0]++;
      recall[1] = Math.max(recall[1], row.at);
    }
    if (row.mode && row.taskId && row.outcome && !row.synthetic) {
      this.tasks.set(row.taskId, { ...this.tasks.get(row.taskId), project, [row.mode]: [row.outcome, row.at] });
    }
    this.receipts.add(credit ? { ...row, credit } : row, project);
  }

  saveTo(db: Sqlite): void {
    this.tallies.saveTo(db);
    this.conversations.saveTo(db);
    this.topics.saveTo(db);
    upsert(db, 'day_offsets', 'firstOffset = min(firstOffset, excluded.firstOffset)', this.dayOffsets, (day) => day);
    upsert(db, 'projects', 'lastAt = max(lastAt, excluded.lastAt)', this.projects.values(), ({ key, ref, lastAt }) => [
      key,
      JSON.stringify(ref),
      lastAt,
    ]);
    upsert(db, 'tasks', TASK_MERGE, this.tasks, ([taskId, { project, full, thin }]) => [
      JSON.stringify(taskId),
      project,
      ...[full, thin].flatMap((run) => (run ? [JSON.stringify(run[0]), run[1]] : [null, null])),
    ]);
    this.saveRecalls(db);
    this.receipts.saveTo(db);
  }

  /** Returns the key of the row's project. */
  private noteProject({ project: ref, at }: ReadRow): string {
    if (!ref) return NO_PROJECT;
    const name = `${ref.id}\n${ref.origin}\n${ref.path}`;
    const project = entryOf(this.projects, name, () => ({ key: hashText(name), ref, lastAt: at }));
    project.lastAt = Math.max(project.lastAt, at);
    return project.key;
  }

  private saveRecalls(db: Sqlite): void {
    // A piece's lines move with every edit of its file, so counting its recalls would say nothing.
    // In the table's own order, each of its pages is visited once.
    const ids = [...this.recalls.keys()].filter((id) => !fileOfPiece(id)).sort();
    upsert(db, 'recalls', 'count = count + excluded.count, lastAt = max(lastAt, excluded.lastAt)', ids, (id) => [
      JSON.stringify(id),
      ...(this.recalls.get(id) ?? []),
    ]);
  }
}
