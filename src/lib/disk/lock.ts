import fs from 'node:fs';
import path from 'node:path';
import { errorCode, fileError, ThriftError } from '../base/errors.js';
import { removeAbandonedDrafts } from './drafts.js';
import { realPath } from './files.js';
import { isBusy, Sqlite } from './sqlite.js';

const DEFAULT_WAIT_MS = 60_000;

function acquire(lockFile: string, waitMs: number): Sqlite {
  const lock = new Sqlite(lockFile, waitMs);
  try {
    // With no journal file the lock can be taken on a full disk.
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return lock;
  } catch (error) {
    lock.close();
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(errorCode(error) ?? '')) throw error;
    fs.truncateSync(lockFile);
    return acquire(lockFile, waitMs);
  }
}

/**
 * Runs `work` while no other process holds the lock on `file`. The lock is a transaction on an empty SQLite
 * file beside it, so the system releases it when its holder dies. It is not reentrant.
 */
export function withLock<Result>(file: string, work: () => Result, waitMs = DEFAULT_WAIT_MS): Result {
  let lock: Sqlite;
  try {
    lock = acquire(`${realPath(file)}.lock`, waitMs);
  } catch (error) {
    if (!isBusy(error)) throw fileError('write', file, error);
    const message = `Another Thrift process has held ${file} for over ${waitMs / 1000} s. Let it finish, then try again.`;
    throw new ThriftError('locked', message, { cause: error });
  }
  try {
    removeAbandonedDrafts(path.dirname(realPath(file)));
    return work();
  } finally {
    lock.exec('ROLLBACK');
    lock.close();
  }
}
