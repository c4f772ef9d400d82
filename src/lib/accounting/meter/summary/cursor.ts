// Tells a meter that only grew from one that was replaced, cut or edited, without reading all of it each time.
import { EMPTY_CHECKSUM, extendChecksum, type LineLog } from '../../../disk/line-log.js';

const BLOCK_BYTES = 256 * 1024;
const BLOCKS_CHECKED_IN_TURN = 16;

/** How much of the meter the summary holds. */
export interface Cursor {
  offsetBytes: number;
  /** One for each block of the bytes before the offset. */
  checksums: number[];
  /** The file as it was when they were last found to hold. */
  stamp: string;
  sizeBytes: number;
  nextCheckedBlock: number;
  isAtEnd: boolean;
  unreadableLines: number;
  /** The meter ends in an unfinished line, which is not among those. */
  isTorn?: boolean;
}

export function startCursor(): Cursor {
  return {
    offsetBytes: 0,
    checksums: [],
    stamp: 'missing',
    sizeBytes: 0,
    nextCheckedBlock: 0,
    isAtEnd: true,
    unreadableLines: 0,
  };
}

export function advance(cursor: Cursor, bytes: Buffer): void {
  for (let done = 0; done < bytes.length; ) {
    const block = Math.floor(cursor.offsetBytes / BLOCK_BYTES);
    const part = bytes.subarray(done, done + BLOCK_BYTES - (cursor.offsetBytes % BLOCK_BYTES));
    cursor.checksums[block] = extendChecksum(cursor.checksums[block] ?? EMPTY_CHECKSUM, part);
    cursor.offsetBytes += part.length;
    done += part.length;
  }
}

const inodeOf = (stamp: string): string => stamp.slice(0, stamp.indexOf(':'));

/**
 * Any change but growth has every block checked. After growth it is the last two, which an edit that changes a
 * length shifts, and the next few in turn: all of a small meter, and of a large one over several refreshes.
 */
function blocksToCheck(cursor: Cursor, log: LineLog): number[] {
  const all = [...cursor.checksums.keys()];
  const hasGrown = inodeOf(log.stamp) === inodeOf(cursor.stamp) && log.sizeBytes > cursor.sizeBytes;
  if (!hasGrown) return all;
  const inTurn = [...all.slice(cursor.nextCheckedBlock), ...all].slice(0, BLOCKS_CHECKED_IN_TURN);
  return [...new Set([...all.slice(-2), ...inTurn])];
}

/** The cursor to go on from, or undefined if the meter no longer starts with what was summed. */
export function resume(cursor: Cursor, log: LineLog): Cursor | undefined {
  if (cursor.stamp === log.stamp) return cursor;
  if (log.sizeBytes < cursor.offsetBytes) return undefined;
  const holds = (block: number): boolean => {
    const start = block * BLOCK_BYTES;
    const bytes = log.read(start, Math.min(BLOCK_BYTES, cursor.offsetBytes - start));
    return extendChecksum(EMPTY_CHECKSUM, bytes) === cursor.checksums[block];
  };
  if (!blocksToCheck(cursor, log).every(holds)) return undefined;
  const nextCheckedBlock = (cursor.nextCheckedBlock + BLOCKS_CHECKED_IN_TURN) % Math.max(1, cursor.checksums.length);
  return { ...cursor, nextCheckedBlock };
}
