import { ThriftError } from '../base/errors.js';
import { DerivedDatabase } from '../disk/derived-database.js';
import { realPath } from '../disk/files.js';
import { withLock } from '../disk/lock.js';
import { badLinesOf, type FollowOptions, type Progress } from '../disk/log-follower.js';
import type { Sqlite } from '../disk/sqlite.js';
import { countTokens } from '../text/tokens.js';
import { followMemories } from './index/follow-log.js';
import { recordsWithIds, recordsWithPrefix } from './index/record-reader.js';
import { applyEntries } from './index/record-writer.js';
import { INDEX_SCHEMA } from './index/schema.js';
import { type Change, type Entry, parseLine } from './store/entries.js';
import { appendChanges, type CompactReport, compactLog, withEntries } from './store/log.js';
import type { MemoryRecord } from './store/record.js';
import { newRemoval, type Reversal, reversalOf } from './store/removals.js';

const AMBIGUOUS_IDS_SHOWN = 5;

export interface StoreOptions {
  /** The log. Its index and lock lie beside it. Without a path, everything is in memory. */
  path?: string;
  /** How long to wait for another process. */
  waitMs?: number;
  /** Called while a long stretch of the log is being indexed. */
  onProgress?: Progress;
}

export interface Decision<Result> {
  changes: Change[];
  result: Result;
}

export type MemoryPatch = Partial<Omit<MemoryRecord, 'id' | 'tokens' | 'createdAt' | 'updatedAt' | 'expiresAt'>> & {
  /** Null lifts the expiry. */
  expiresAt?: number | null;
};

export function patched(record: MemoryRecord, patch: MemoryPatch, now: number): MemoryRecord {
  const given = Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined));
  const { id, createdAt } = record;
  const text = patch.text ?? record.text;
  // Of two versions the later wins, so a change must be later even if the clock has gone back.
  const updatedAt = Math.max(now, record.updatedAt + 1);
  const next: MemoryRecord = { ...record, ...given, id, createdAt, tokens: countTokens(text), updatedAt };
  if (text !== record.text) next.confirmedAt = now;
  if (patch.expiresAt === null) delete next.expiresAt;
  return next;
}

/** The memory with this id, or the only one whose id starts so. */
export function findByPrefix(db: Sqlite, idOrPrefix: string): MemoryRecord | undefined {
  const prefix = idOrPrefix.trim();
  if (prefix === '') return undefined;
  const [exact] = recordsWithIds(db, [prefix]);
  if (exact) return exact;
  const asTyped = recordsWithPrefix(db, prefix, AMBIGUOUS_IDS_SHOWN);
  const matches = asTyped.length > 0 ? asTyped : recordsWithPrefix(db, prefix.toLowerCase(), AMBIGUOUS_IDS_SHOWN);
  if (matches.length < 2) return matches[0];
  const ids = matches.map(({ id }) => id).join(', ');
  throw new ThriftError(
    'ambiguous_id',
    `Several ids start with ${JSON.stringify(prefix)}: ${ids}. Give more of the id.`,
  );
}

export function unknownId(id: string): ThriftError {
  return new ThriftError(
    'not_found',
    `No stored memory has the id ${JSON.stringify(id)}. Search for the memory to get its id.`,
  );
}

export function requireByPrefix(db: Sqlite, idOrPrefix: string): MemoryRecord {
  const record = findByPrefix(db, idOrPrefix);
  if (!record) throw unknownId(idOrPrefix);
  return record;
}

/** The log of memories and its index, shared with any number of other processes. */
export class MemoryStore {
  readonly index: DerivedDatabase;
  /** Stands for the log where there is no path. */
  private entriesInMemory: Entry[] = [];
  /** The removal that is being written. */
  private removal: string | undefined;

  constructor(private readonly options: StoreOptions = {}) {
    const indexPath = options.path && `${realPath(options.path)}.index`;
    this.index = new DerivedDatabase(INDEX_SCHEMA, () => indexPath, options.waitMs);
  }

  get path(): string | undefined {
    return this.options.path;
  }

  /**
   * Runs `query` on an index that holds every write so far. With a deadline, `isCurrent` is false if catching up
   * took too long. `query` runs again if the index proves damaged, so it must change nothing else.
   */
  read<Result>(query: (db: Sqlite, isCurrent: boolean) => Result, follow: FollowOptions = {}): Result {
    const { path, onProgress } = this.options;
    return this.index.use((db) => query(db, path === undefined || followMemories(db, path, { onProgress, ...follow })));
  }

  /** Decides on changes while no other writer can act, and returns once they are on disk. */
  write<Result>(decide: (db: Sqlite) => Decision<Result>): Result {
    const { path, waitMs } = this.options;
    const decideInRemoval = (db: Sqlite): Decision<Result> => {
      const { changes, result } = decide(db);
      const { removal } = this;
      return { changes: removal ? changes.map((change) => ({ ...change, removal })) : changes, result };
    };
    if (path === undefined) return this.index.use((db) => this.writeInMemory(db, decideInRemoval(db)));

    // A long catch-up belongs outside the lock.
    this.read(() => undefined);
    const writeToLog = (): Result => {
      const { changes, result } = this.read(decideInRemoval);
      if (changes.length > 0) this.indexAfter(appendChanges(path, changes));
      return result;
    };
    return withLock(path, writeToLog, waitMs);
  }

  /** `patchOf` sees the memory as it is at that moment, so no other process's change is overwritten. */
  update(idOrPrefix: string, patchOf: (record: MemoryRecord) => MemoryPatch, now: number): MemoryRecord {
    return this.write((db) => {
      const current = requireByPrefix(db, idOrPrefix);
      const record = patched(current, patchOf(current), now);
      return { changes: [{ op: 'put', record }], result: record };
    });
  }

  /** All that `work` writes is one removal, which `undo` takes back whole. */
  undoably<Result>(work: (removal: string) => Result): Result {
    const outer = this.removal;
    this.removal = outer ?? newRemoval();
    try {
      return work(this.removal);
    } finally {
      this.removal = outer;
    }
  }

  /** The changes that would reverse this removal, or else the latest that still stands. */
  reversal(now: number, removal?: string): Reversal {
    const reverse = (entries: Iterable<Entry>): Reversal => reversalOf(entries, now, removal);
    return this.path === undefined ? reverse(this.entriesInMemory) : withEntries(this.path, reverse);
  }

  /** Writes that reversal. */
  undo(now: number, removal?: string): Reversal {
    return this.write(() => {
      const result = this.reversal(now, removal);
      return { changes: result.changes, result };
    });
  }

  /** Erases forgotten and replaced text from the log and the index. */
  compact(): CompactReport {
    const { path, waitMs } = this.options;
    if (path === undefined) {
      const last = new Map(this.entriesInMemory.map((entry) => [entry.op === 'other' ? entry.json : entry.id, entry]));
      this.entriesInMemory = [...last.values()].filter(({ op }) => op === 'put');
      return { memories: 0, bytesBefore: 0, bytesAfter: 0, setAsideLines: 0 };
    }
    const report = withLock(path, () => compactLog(path), waitMs);
    this.index.erase();
    this.read(() => undefined);
    return report;
  }

  /** The numbers of the log's unreadable lines, from 1. */
  badLines(): number[] {
    return this.read(badLinesOf);
  }

  private writeInMemory<Result>(db: Sqlite, { changes, result }: Decision<Result>): Result {
    const entries = changes.flatMap((change) => parseLine(JSON.stringify(change)).entries);
    db.transaction('write', () => applyEntries(db, entries));
    for (const entry of entries) this.entriesInMemory.push(entry);
    return result;
  }

  private indexAfter(appendedTo: string): void {
    try {
      this.read(() => undefined, { appendedTo });
    } catch {
      // The write is safe in the log and must be acknowledged. The next reader indexes it.
    }
  }
}
