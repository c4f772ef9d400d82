import fs from 'node:fs';
import path from 'node:path';
import type Libsql from 'libsql';
import { errorCode, errorMessage, ThriftError } from '../base/errors.js';
import { lazyPackage } from '../base/package.js';
import { makePrivateFolder, OWNER_ONLY_FILE } from './files.js';
import { isHeld } from './held-files.js';

/** libsql aborts the process on a boolean, and cuts text at a NUL: store users' text as JSON. */
export type SqlValue = string | number | null;

export const IN_MEMORY = ':memory:';

const libsql = lazyPackage<typeof Libsql>('libsql');

function loadLibsql(): typeof Libsql {
  try {
    return libsql();
  } catch (cause) {
    const system = `${process.platform} ${process.arch}`;
    const advice =
      system === 'win32 arm64'
        ? 'It has no build for this system: run Thrift with the x64 build of Node.'
        : 'Reinstall Thrift on this machine, with optional dependencies. libsql is built for x64 and arm64 on Linux and macOS, and for x64 on Windows with the Visual C++ runtime.';
    const reason = errorMessage(cause).split(/[\r\n]/)[0];
    throw new ThriftError('no_sqlite', `Cannot load libsql, Thrift's SQLite, on ${system} (${reason}). ${advice}`, {
      cause,
    });
  }
}

export function isSqliteError(error: unknown): boolean {
  return errorCode(error)?.startsWith('SQLITE_') ?? false;
}

export function isBusy(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED)/.test(errorCode(error) ?? '');
}

export function lockedError(file: string | undefined, cause: unknown): ThriftError {
  const message = `Another Thrift process is holding ${file}. Let it finish, then try again.`;
  return new ThriftError('locked', message, { cause });
}

/** Windows cannot delete an open file, and libsql keeps one open after `close`, until its statements are collected. */
function removeOrEmpty(file: string): void {
  try {
    if (fs.existsSync(file)) fs.rmSync(file, { force: true });
  } catch (error) {
    if (!isHeld(error)) throw error;
    fs.truncateSync(file);
  }
}

/** Whether the database and its journal are gone or empty. */
export function removeDatabase(file: string): boolean {
  try {
    for (const suffix of ['-journal', '']) removeOrEmpty(`${file}${suffix}`);
    return true;
  } catch {
    return false;
  }
}

/** A connection that prepares each statement once. */
export class Sqlite {
  private readonly connection: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement>();

  constructor(file: string, waitMs: number) {
    if (file !== IN_MEMORY && !fs.existsSync(file)) {
      makePrivateFolder(path.dirname(file));
      fs.closeSync(fs.openSync(file, 'a', OWNER_ONLY_FILE));
    }
    const Database = loadLibsql();
    this.connection = new Database(file);
    this.waitUpTo(waitMs);
  }

  waitUpTo(waitMs: number): void {
    this.exec(`PRAGMA busy_timeout = ${Math.round(waitMs)}`);
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): void {
    this.withStatement(sql, (statement) => statement.run(values));
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.withStatement(sql, (statement) => statement.all(values) as Row[]);
  }

  /** The first row. Quicker than `all`, but it carries an extra `_metadata` field. */
  one<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.withStatement(sql, (statement) => statement.get(values) as Row | undefined);
  }

  /** `write` takes the write lock at once, so that two upgrading readers cannot deadlock. */
  transaction<Result>(mode: 'read' | 'write', work: () => Result): Result {
    this.exec(mode === 'write' ? 'BEGIN IMMEDIATE' : 'BEGIN');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.connection.inTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
  }

  private withStatement<Result>(sql: string, use: (statement: Libsql.Statement) => Result): Result {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    // One that failed is not kept: libsql leaves it unusable.
    this.statements.delete(sql);
    const result = use(statement);
    this.statements.set(sql, statement);
    return result;
  }
}
