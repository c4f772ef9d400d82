import fs from 'node:fs';
import path from 'node:path';
import { errorCode, fileError, ThriftError } from '../base/errors.js';
import { lazyPackage } from '../base/package.js';
import { type DecodedText, decodeText } from '../text/encoding.js';
import { hashText } from '../text/fingerprint.js';
import { draftIn, removeAbandonedDrafts } from './drafts.js';
import { retryWhileHeld } from './held-files.js';

export const MAX_SOURCE_BYTES = 4 * 1024 * 1024;
export const OWNER_ONLY_FILE = 0o600;

const NEWLINE = 0x0a;
const atomicWriter = lazyPackage<typeof import('write-file-atomic')>('write-file-atomic');

export function isMissing(error: unknown): boolean {
  return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
}

/** Follows links. Undefined for whatever cannot be reached. */
export function statOrNothing(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The path with links resolved, or as given if it does not exist. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return path.resolve(file);
  }
}

/** Reads a file however it was saved. Undefined if it does not exist; a ThriftError if it is unreadable or too big. */
export function readTextFile(file: string, maxBytes = MAX_SOURCE_BYTES, decode = decodeText): DecodedText | undefined {
  try {
    const stats = fs.statSync(file);
    // Reading a pipe or a device could block for ever.
    if (!stats.isFile()) throw new ThriftError('read_failed', `Cannot read ${file}: it is not a file. Check the path.`);
    if (stats.size > maxBytes) {
      const limit = `${maxBytes / 1024 / 1024} MiB`;
      throw new ThriftError(
        'file_too_large',
        `${file} has ${stats.size} bytes; the limit is ${limit}. Split the file.`,
      );
    }
    const { text, form } = decode(fs.readFileSync(file));
    return { text, form: form.isDamaged ? { ...form, file } : form };
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw fileError('read', file, error);
  }
}

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Replaces a file in one step, through links, keeping its mode. `shared` is for files in a repository. */
export function writeAtomically(file: string, content: string | Buffer, access: 'private' | 'shared'): void {
  const target = realPath(file);
  const draft = draftIn(path.dirname(target), hashText(target));
  try {
    if (access === 'private') makePrivateFolder(path.dirname(file));
    else fs.mkdirSync(path.dirname(file), { recursive: true });
    removeAbandonedDrafts(path.dirname(target));
    const old = statOrNothing(target);
    const mode = old?.mode ?? (access === 'private' ? OWNER_ONLY_FILE : undefined);
    const chown = old && process.getuid ? { uid: old.uid, gid: old.gid } : undefined;
    const bytes = Buffer.from(content);
    // write-file-atomic takes a short write for a whole one, which a nearly full disk can cause.
    const tmpfileCreated = (temporary: string): void => fs.writeFileSync(temporary, bytes);
    // It names its temporary file by adding digits, which after the real name would pass for a user's backup.
    retryWhileHeld(() => atomicWriter().sync(draft, bytes, { mode, chown, tmpfileCreated }));
    renameFile(draft, target);
  } catch (error) {
    if (statOrNothing(draft)) fs.rmSync(draft);
    throw fileError('write', file, error);
  }
}

const sweptFolders = new Set<string>();

/** For private files that can be made again: replaced in one step, but not flushed to disk, which takes far longer. */
export function writeDisposable(file: string, content: string | Buffer): void {
  const folder = path.dirname(file);
  const draft = draftIn(folder, path.basename(file));
  try {
    if (!fs.existsSync(file)) {
      makePrivateFolder(folder);
      if (!sweptFolders.has(folder)) removeAbandonedDrafts(folder);
      sweptFolders.add(folder);
    }
    fs.writeFileSync(draft, content, { mode: OWNER_ONLY_FILE });
    renameFile(draft, file);
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    throw fileError('write', file, error);
  }
}

export function renameFile(from: string, to: string): void {
  retryWhileHeld(() => fs.renameSync(from, to));
}

/** Up to `length` bytes from `position`. */
export function readBytesAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const read = fs.readSync(descriptor, bytes, filled, length - filled, position + filled);
    if (read === 0) break;
    filled += read;
  }
  return bytes.subarray(0, filled);
}

/**
 * Appends whole lines to a private log, first closing a torn last line so that it cannot swallow them.
 * A `durable` append is flushed to disk, or undone if it fails; its caller must hold the file's lock.
 */
export function appendLines(file: string, lines: readonly string[], { durable = false } = {}): void {
  let descriptor: number | undefined;
  try {
    makePrivateFolder(path.dirname(file));
    descriptor = fs.openSync(file, 'a+', OWNER_ONLY_FILE);
    const { size } = fs.fstatSync(descriptor);
    const isTorn = size > 0 && readBytesAt(descriptor, size - 1, 1)[0] !== NEWLINE;
    try {
      fs.writeFileSync(descriptor, `${isTorn ? '\n' : ''}${lines.join('\n')}\n`);
      if (durable) fs.fdatasyncSync(descriptor);
    } catch (error) {
      if (durable) fs.truncateSync(file, size);
      throw error;
    }
  } catch (error) {
    throw fileError('write', file, error);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** Changes whenever the file does. The change time is in it because tools restore modification times. */
export function stampOf(stats: fs.Stats): string {
  return `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
}
