import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { fileError } from '../base/errors.js';
import { decodeText } from '../text/encoding.js';
import { isMissing, readBytesAt, stampOf } from './files.js';

const NEWLINE = 0x0a;
const CHECKSUM_BLOCK_BYTES = 1024 * 1024;

export const EMPTY_CHECKSUM = 0x811c9dc5 | 0;

/** One unchanging view of a file of lines, as UTF-8. A missing file is an empty one. */
export interface LineLog {
  stamp: string;
  sizeBytes: number;
  /** An editor saved it as UTF-16, so it must be rewritten before anything is appended. */
  isTranscoded: boolean;
  read(offsetBytes: number, lengthBytes: number): Buffer;
}

const NO_LOG: LineLog = { stamp: 'missing', sizeBytes: 0, isTranscoded: false, read: () => Buffer.alloc(0) };

function viewOf(descriptor: number): LineLog {
  const stats = fs.fstatSync(descriptor);
  const read = (offset: number, length: number): Buffer =>
    readBytesAt(descriptor, offset, Math.max(0, Math.min(length, stats.size - offset)));
  const stamp = stampOf(stats);
  // JSON has no zero byte, unless it was saved as UTF-16.
  const saved = read(0, 64).includes(0) ? decodeText(read(0, stats.size)) : undefined;
  if (!saved?.form.encoding.startsWith('utf-16')) return { stamp, sizeBytes: stats.size, isTranscoded: false, read };
  const bytes = Buffer.from(saved.text);
  return {
    stamp,
    sizeBytes: bytes.length,
    isTranscoded: true,
    read: (offset, length) => bytes.subarray(offset, offset + length),
  };
}

export function withLineLog<Result>(file: string, use: (log: LineLog) => Result): Result {
  let descriptor: number | undefined;
  let log = NO_LOG;
  try {
    try {
      descriptor = fs.openSync(file, 'r');
      log = viewOf(descriptor);
    } catch (error) {
      if (!isMissing(error)) throw fileError('read', file, error);
    }
    return use(log);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** About `lengthBytes` of whole lines, or more if one line is longer. At the end: an unfinished line, then nothing. */
export function readWholeLines(log: LineLog, offsetBytes: number, lengthBytes: number): Buffer {
  for (let length = lengthBytes; ; length *= 2) {
    const bytes = log.read(offsetBytes, length);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    if (end > 0) return bytes.subarray(0, end);
    if (bytes.length < length) return bytes;
  }
}

/** Splits at each newline. A line that is not UTF-8 is decoded by itself, so that it cannot garble the others. */
export function decodeLines(bytes: Buffer): string[] {
  if (isUtf8(bytes)) return bytes.toString().split('\n');
  const lines = bytes.toString('latin1').split('\n');
  return lines.map((line) => decodeText(Buffer.from(line, 'latin1')).text);
}

/** FNV-1a, which unlike a digest can be stored and continued as the file grows. */
export function extendChecksum(checksum: number, bytes: Uint8Array): number {
  let hash = checksum;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return hash;
}

export function checksumUpTo(log: LineLog, endBytes: number): number {
  let checksum = EMPTY_CHECKSUM;
  for (let offset = 0; offset < endBytes; offset += CHECKSUM_BLOCK_BYTES) {
    checksum = extendChecksum(checksum, log.read(offset, Math.min(CHECKSUM_BLOCK_BYTES, endBytes - offset)));
  }
  return checksum;
}
