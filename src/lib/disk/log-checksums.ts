// Tells a log that only grew from one that was replaced, cut or edited.
import type { LineLog } from './line-log.js';

const BLOCK_BYTES = 256 * 1024;
const EMPTY_CHECKSUM = 0x811c9dc5 | 0;

/** The start of a log, up to an offset. */
export interface Prefix {
  offsetBytes: number;
  /** One for each block. */
  checksums: number[];
}

/** FNV-1a, which unlike a digest can be stored and continued as the file grows. */
function checksumOf(bytes: Uint8Array, soFar = EMPTY_CHECKSUM): number {
  let hash = soFar;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return hash;
}

export function extendPrefix(prefix: Prefix, bytes: Buffer): void {
  for (let done = 0; done < bytes.length; ) {
    const block = Math.floor(prefix.offsetBytes / BLOCK_BYTES);
    const part = bytes.subarray(done, done + BLOCK_BYTES - (prefix.offsetBytes % BLOCK_BYTES));
    prefix.checksums[block] = checksumOf(part, prefix.checksums[block]);
    prefix.offsetBytes += part.length;
    done += part.length;
  }
}

/** Whether the log still starts with the prefix, as far as these blocks show. */
export function startsWith(log: LineLog, { offsetBytes, checksums }: Prefix, blocks: readonly number[]): boolean {
  const isUnchanged = (block: number): boolean => {
    const start = block * BLOCK_BYTES;
    return checksumOf(log.read(start, Math.min(BLOCK_BYTES, offsetBytes - start))) === checksums[block];
  };
  return log.sizeBytes >= offsetBytes && blocks.every(isUnchanged);
}
