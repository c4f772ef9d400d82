import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { fileError } from '../base/errors.js';
import { decodeText } from '../text/encoding.js';
import { isMissing, readBytesAt, stampOf } from './files.js';

const NEWLINE = 0x0a;
const STRETCH_BYTES = 64 * 1024;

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
  // A crash can leave zeros too, and a log that was wrongly taken for UTF-16 would be rewritten as nonsense.
  const isUtf16 = saved?.form.encoding.startsWith('utf-16') && saved.text.includes('{"');
  if (!saved || !isUtf16) return { stamp, sizeBytes: stats.size, isTranscoded: false, read };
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

/** The log from an offset on, in stretches of whole lines. An unfinished last line is a stretch of its own. */
export function* stretchesOf(log: LineLog, startBytes: number): Generator<{ bytes: Buffer; offsetBytes: number }> {
  for (let offsetBytes = startBytes, length = STRETCH_BYTES; ; ) {
    const bytes = log.read(offsetBytes, length);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield { bytes: bytes.subarray(0, end), offsetBytes };
      offsetBytes += end;
      length = STRETCH_BYTES;
    } else if (bytes.length === length) {
      length *= 2;
    } else {
      if (bytes.length > 0) yield { bytes, offsetBytes };
      return;
    }
  }
}

/** Splits at each newline. A line that is not UTF-8 is decoded by itself, so that it cannot garble the others. */
export function decodeLines(bytes: Buffer): string[] {
  if (isUtf8(bytes)) return bytes.toString().split('\n');
  const lines = bytes.toString('latin1').split('\n');
  return lines.map((line) => decodeText(Buffer.from(line, 'latin1')).text);
}
