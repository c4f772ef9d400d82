import type { Sqlite } from '../../../disk/sqlite.js';
import type { CreditedRow } from '../credit.js';
import { entryOf } from './sums.js';
import { KEPT_RECEIPTS } from './tables.js';

interface Receipt {
  row: CreditedRow;
  project: string;
  /** Its place in the batch, which orders receipts of the same time. */
  place: number;
}

const INSERT =
  'INSERT INTO receipts (project, at, json) SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)';
const NEWEST_FIRST = 'ORDER BY at DESC, seq DESC';
const DROP_OLDER = `DELETE FROM receipts
  WHERE seq IN (SELECT seq FROM receipts WHERE project = ? ${NEWEST_FIRST} LIMIT -1 OFFSET ?)
  AND seq NOT IN (SELECT seq FROM receipts ${NEWEST_FIRST} LIMIT ?)`;

function keepLatest(receipts: Receipt[], count: number): Receipt[] {
  receipts.sort((a, b) => a.row.at - b.row.at).splice(0, Math.max(0, receipts.length - count));
  return receipts;
}

export class ReceiptBatch {
  private readonly overall: Receipt[] = [];
  private readonly byProject = new Map<string, Receipt[]>();
  private count = 0;

  add(row: CreditedRow, project: string): void {
    const receipt = { row, project, place: this.count++ };
    const own = entryOf(this.byProject, project, () => []);
    if (own.push(receipt) > 2 * KEPT_RECEIPTS.ofEachProject) keepLatest(own, KEPT_RECEIPTS.ofEachProject);
    if (this.overall.push(receipt) > 2 * KEPT_RECEIPTS.overall) keepLatest(this.overall, KEPT_RECEIPTS.overall);
  }

  saveTo(db: Sqlite): void {
    const { overall, ofEachProject } = KEPT_RECEIPTS;
    const lists = [...this.byProject.values()].map((own) => keepLatest(own, ofEachProject));
    const kept = [...new Set([keepLatest(this.overall, overall), ...lists].flat())].sort((a, b) => a.place - b.place);
    db.run(INSERT, JSON.stringify(kept.map(({ row, project }) => [project, row.at, row])));
    for (const project of this.byProject.keys()) db.run(DROP_OLDER, project, ofEachProject, overall);
  }
}
