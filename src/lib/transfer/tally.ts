import { sum } from '../base/values.js';
import type { Scope } from '../memory/store/record.js';
import type { Origin } from './candidates.js';
import type { Contents } from './incoming.js';
import type { SkippedItem } from './read-source.js';
import type { Outcome } from './reconcile.js';
import type { Removal } from './removals.js';

export const COUNTS = ['added', 'updated', 'unchanged', 'removed'] as const;

export type Counts = Record<(typeof COUNTS)[number], number>;

export interface FileReport extends Counts {
  path: string;
  format: Contents['format'];
}

export interface ImportReport extends Counts {
  source: string;
  dryRun: boolean;
  /** Where the added memories went. */
  scopes: Scope[];
  files: FileReport[];
  skipped: SkippedItem[];
  backupPath?: string;
}

/** Counts what an import does, file by file. */
export class Tally {
  /** The stored memories that the imported files still hold. */
  readonly presentIds = new Set<string>();
  private readonly scopes = new Set<Scope>();
  private readonly files = new Map<Origin, FileReport>();

  constructor(
    origins: readonly Origin[],
    private readonly skipped: SkippedItem[],
  ) {
    for (const origin of origins) {
      const { name: path, format } = origin.file;
      this.files.set(origin, { path, format, added: 0, updated: 0, unchanged: 0, removed: 0 });
    }
  }

  count({ candidate: { origin, line, record }, verdict, id, detail }: Outcome): void {
    const file = this.files.get(origin) as FileReport;
    this.presentIds.add(id);
    if (verdict === 'added') this.scopes.add(record.scope);
    if (verdict === 'added' || verdict === 'updated' || verdict === 'unchanged') file[verdict]++;
    else this.skipped.push({ path: file.path, line, reason: verdict, detail });
  }

  /** Where a file lost one piece and gained another, the piece was edited. */
  countRemoval({ origin, wasStored }: Removal): void {
    const file = this.files.get(origin) as FileReport;
    if (!wasStored) return;
    if (file.added > 0 && (file.format === 'markdown' || file.format === 'knowledge-graph')) {
      file.added--;
      file.updated++;
    } else file.removed++;
  }

  totals(): Omit<ImportReport, 'source' | 'dryRun'> {
    const files = [...this.files.values()];
    const counts = Object.fromEntries(COUNTS.map((name) => [name, sum(files, (file) => file[name])])) as Counts;
    return { ...counts, scopes: [...this.scopes], files, skipped: this.skipped };
  }
}
