// Structure gives back a file's text, but not every byte: mixed line ends, say, or a stray byte. Those are kept apart.
import { createHash } from 'node:crypto';
import { isCount, isObject } from '../../base/values.js';

/** Bytes are written as Latin-1 text. */
export interface Exact {
  /** Of the assembled file. Once that is edited, the oddities no longer apply. */
  digest: string;
  /** Each is the position of a line, how many lines to take out there, and what stands in their place. */
  changes: [number, number, string][];
}

const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex').slice(0, 16);
const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').split(/(?<=\n|\r(?!\n))/);

/** Undefined if the two are the same, as they nearly always are. */
export function exactFor(assembled: Buffer, original: Buffer): Exact | undefined {
  if (assembled.equals(original)) return undefined;
  const [got, wanted] = [linesOf(assembled), linesOf(original)];
  const digest = digestOf(assembled);
  if (got.length === wanted.length)
    return { digest, changes: wanted.flatMap((line, at) => (line === got[at] ? [] : [[at, 1, line]])) };

  let [start, end] = [0, 0];
  while (got[start] === wanted[start]) start++;
  while (start + end < Math.min(got.length, wanted.length) && got.at(-end - 1) === wanted.at(-end - 1)) end++;
  return { digest, changes: [[start, got.length - start - end, wanted.slice(start, wanted.length - end).join('')]] };
}

export function madeExact(assembled: Buffer, exact: unknown): Buffer {
  if (!isObject(exact) || exact.digest !== digestOf(assembled) || !Array.isArray(exact.changes)) return assembled;
  const lines = linesOf(assembled);
  for (const change of exact.changes.toReversed()) {
    const [at, count, text]: unknown[] = Array.isArray(change) ? change : [];
    if (isCount(at) && isCount(count) && typeof text === 'string') lines.splice(at, count, text);
  }
  return Buffer.from(lines.join(''), 'latin1');
}
