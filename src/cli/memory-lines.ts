import { formatTime } from '../lib/base/time.js';
import { ageSince, statedAt } from '../lib/memory/store/age.js';
import { hasExpired, type MemoryRecord, ownerName, shortId } from '../lib/memory/store/record.js';
import { formatCount, plural, preview } from '../lib/text/display.js';

const LINES_SHOWN = 20;

export const countOfMemories = (count: number): string => plural(count, 'memory', 'memories');

/** A memory on one line, with what bears on whether to keep it. */
export function memoryLine(record: MemoryRecord, maxCharacters?: number): string {
  const { id, pinned, disabled, expiresAt, text } = record;
  const now = Date.now();
  const age = ageSince(statedAt(record), now);
  const facts = [
    ownerName(record),
    pinned && 'pinned',
    disabled && 'disabled',
    age && `${age} old`,
    expiresAt && (hasExpired(record, now) ? 'expired' : `expires ${formatTime(expiresAt)}`),
  ];
  return `${shortId(id)} (${facts.filter(Boolean).join(', ')}): ${preview(text, maxCharacters)}`;
}

/** The first few, and how many more there are. */
export function firstLines<Item>(items: readonly Item[], lineOf: (item: Item) => string): string[] {
  const more = items.length - LINES_SHOWN;
  const rest = more > 0 ? [`and ${formatCount(more)} more (--json lists all)`] : [];
  return [...items.slice(0, LINES_SHOWN).map((item) => lineOf(item)), ...rest];
}
