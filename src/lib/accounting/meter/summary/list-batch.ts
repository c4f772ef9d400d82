import type { Sqlite } from '../../../disk/sqlite.js';
import { hashText } from '../../../text/fingerprint.js';
import { fileOfPiece } from '../../../text/piece-id.js';
import { creditFor } from '../credit.js';
import type { ReadRow } from '../read-rows.js';
import { ConversationBatch } from './conversations.js';
import { ReceiptBatch } from './receipt-batch.js';
import { entryOf, upsert } from './sums.js';
import { identityOf, NO_PROJECT } from './tables.js';

/** What some rows add to the lists of conversations, receipts and recalled memories. */
export class ListBatch {
  private readonly conversations = new ConversationBatch();
  private readonly receipts = new ReceiptBatch();
  private readonly recalls = new Map<string, [count: number, lastAt: number]>();
  private lastRow: ReadRow | undefined;

  /** @param offsetBytes a line's start at or before the row. */
  add(row: ReadRow, offsetBytes: number): void {
    const project = row.project ? hashText(identityOf(row.project)) : NO_PROJECT;
    this.conversations.add(row, project, offsetBytes);
    const credit = creditFor(row, this.lastRow);
    this.lastRow = row;
    if (row.kind === 'ledger') return;

    for (const id of row.memoryIds ?? []) {
      const recall = entryOf(this.recalls, id, (): [number, number] => [0, 0]);
      recall[0]++;
      recall[1] = Math.max(recall[1], row.at);
    }
    this.receipts.add(credit ? { ...row, credit } : row, project);
  }

  saveTo(db: Sqlite): void {
    this.conversations.saveTo(db);
    this.receipts.saveTo(db);
    // A piece's lines move with every edit of its file, so counting its recalls would say nothing.
    // In the table's own order, each of its pages is visited once.
    const ids = [...this.recalls.keys()].filter((id) => !fileOfPiece(id)).sort();
    upsert(db, 'recalls', 'count = count + excluded.count, lastAt = max(lastAt, excluded.lastAt)', ids, (id) => [
      JSON.stringify(id),
      ...(this.recalls.get(id) ?? []),
    ]);
  }
}
