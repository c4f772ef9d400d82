import { LRUCache } from 'lru-cache';
import type { Entry } from './entry.js';
import type { Format } from './formats.js';
import type { JsonSpan, Range } from './json-spans.js';

interface ReadList {
  format: Format;
  bytes: Buffer;
  items: Range[];
  entries: Entry[];
}

/** The first messages of a list, as they were read in an earlier request. */
export interface SharedStart {
  items: Range[];
  entries: Entry[];
  source?: ReadList;
}

export const NOTHING_SHARED: SharedStart = { items: [], entries: [] };

const MAX_LISTS = 16;
const MAX_BYTES = 48 * 1024 * 1024;
const BYTES_PER_ENTRY = 500;

/** How many of the earlier list's items begin `bytes` too, by bisection. */
function countShared(earlier: ReadList, bytes: Buffer): number {
  const endOf = (count: number): number => earlier.items[count - 1]?.end ?? 0;
  let [shared, most] = [0, earlier.items.length];
  while (shared < most) {
    const middle = Math.ceil((shared + most) / 2);
    const [from, to] = [endOf(shared), endOf(middle)];
    if (to <= bytes.length && bytes.compare(earlier.bytes, from, to, from, to) === 0) shared = middle;
    else most = middle - 1;
  }
  return shared;
}

/** The last request of each open conversation. Comparing bytes with it is far quicker than scanning and hashing. */
export class RecentLists {
  private readonly lists = new LRUCache<ReadList, true>({ max: MAX_LISTS, maxSize: MAX_BYTES });

  /** `bytes` runs from the opening bracket of a list of messages. */
  sharedStart(format: Format, bytes: Buffer): SharedStart {
    let best = NOTHING_SHARED;
    for (const source of this.lists.keys()) {
      const count = source.format === format ? countShared(source, bytes) : 0;
      if (count > best.items.length) {
        best = { items: source.items.slice(0, count), entries: source.entries.slice(0, count), source };
      }
    }
    return best;
  }

  remember(format: Format, list: JsonSpan, entries: Entry[], { items: shared, source }: SharedStart): void {
    // It is the same conversation, one request later.
    if (source && shared.length >= source.items.length / 2) this.lists.delete(source);
    const items = list.items().map(({ start, end }) => ({ start: start - list.start, end: end - list.start }));
    const { bytes } = list;
    const size = bytes.buffer.byteLength + entries.length * BYTES_PER_ENTRY;
    this.lists.set({ format, bytes, items, entries }, true, { size });
  }
}
