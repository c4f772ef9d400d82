import { NO_RANK, type RankLookup } from './token-ranks.js';

/** Rank and position share one number, so the smallest is the leftmost pair of the lowest rank. */
const POSITIONS = 2 ** 32;

function push(heap: number[], value: number): void {
  let at = heap.length;
  while (at > 0 && (heap[(at - 1) >> 1] as number) > value) {
    heap[at] = heap[(at - 1) >> 1] as number;
    at = (at - 1) >> 1;
  }
  heap[at] = value;
}

function popSmallest(heap: number[]): number {
  const smallest = heap[0] as number;
  const last = heap.pop() as number;
  if (heap.length === 0) return smallest;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && (heap[child + 1] as number) < (heap[child] as number)) child++;
    if ((heap[child] as number) >= last) break;
    heap[at] = heap[child] as number;
    at = child;
  }
  heap[at] = last;
  return smallest;
}

/** How many tokens byte-pair merging leaves of one word. A heap keeps a megabyte-long "word" from taking hours. */
export function countMerged(bytes: Uint8Array, rankOf: RankLookup): number {
  const { length } = bytes;
  if (rankOf(bytes, 0, length) !== NO_RANK) return 1;

  // Parts form a linked list, each named by the position of its first byte.
  const next: number[] = [];
  const previous: number[] = [];
  const pairRank: number[] = [];
  const heap: number[] = [];
  const rankPair = (part: number): void => {
    const right = next[part] as number;
    const rank = right < length ? rankOf(bytes, part, next[right] as number) : NO_RANK;
    pairRank[part] = rank;
    if (rank !== NO_RANK) push(heap, rank * POSITIONS + part);
  };
  for (let part = 0; part < length; part++) {
    next.push(part + 1);
    previous.push(part - 1);
  }
  for (let part = 0; part < length; part++) rankPair(part);

  let parts = length;
  while (heap.length > 0) {
    const pair = popSmallest(heap);
    const part = pair % POSITIONS;
    if (pairRank[part] !== Math.floor(pair / POSITIONS)) continue;
    const right = next[part] as number;
    const after = next[right] as number;
    next[part] = after;
    if (after < length) previous[after] = part;
    pairRank[right] = NO_RANK;
    parts--;
    rankPair(part);
    if (part > 0) rankPair(previous[part] as number);
  }
  return parts;
}
