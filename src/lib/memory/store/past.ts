// What a memory's version has seen. Each line of a log follows from the line before it for that id, so a log tells
// which values each field has left behind. `compact` and sync, which skip lines, write that down as `past`.
//
// A version that pinned and unpinned a memory has left `pinned: true` once. Beside it, a version that is pinned and
// has never left that value is known to be older, whichever machine, backup or remote it comes from.
import { isCount, isObject } from '../../base/values.js';
import { hashText } from '../../text/fingerprint.js';
import type { Change, Entry, Logged, Past } from './entries.js';
import type { MemoryRecord } from './record.js';

/** Enough to tell one memory's values apart, and too short to give an erased text away. */
const MARK_LENGTH = 4;
/** Counts the deletions, and starts the mark of each removal. */
const DELETED = '-';

/** Fields whose items are added and removed one by one. */
export const SETS = ['tags', 'retires', 'kept'];
/** They follow from the other fields. */
export const DERIVED = ['updatedAt', 'tokens'];

export interface Version {
  /** Null is a forgotten memory. False is a teammate's, never stored, whose forgetting was undone. */
  value: Logged | null | false;
  past: Past;
  removal?: string;
}

export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const itemName = (set: string, item: unknown): string => `${set} ${JSON.stringify(item)}`;

const inKeyOrder = (_key: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

const canonical = (value: unknown): string => JSON.stringify(value ?? null, inKeyOrder);

const markOf = (name: string, value: unknown): string => hashText(`${name}=${canonical(value)}`).slice(-MARK_LENGTH);

export const timesLeft = (past: Past, name: string, value: unknown): number => past[markOf(name, value)] ?? 0;

export function hasSeenText(past: Past, { text }: Logged): boolean {
  return timesLeft(past, 'text', text) + timesLeft(past, 'forgotten', text) > 0;
}

/** False for a new memory, and where earlier lines were lost or compacted by a release that kept no past. */
export const knowsEarlierValues = (past: Past): boolean => Object.keys(past).some((mark) => !mark.startsWith(DELETED));

export function hasSeenDeletions(past: Past, others: Past): boolean {
  return Object.entries(others).every(([mark, times]) => !mark.startsWith(DELETED) || (past[mark] ?? 0) >= times);
}

/** A deletion that is no removal of its own. It has a mark like one, so that another machine's undo leaves it be. */
export function replacementOf(id: string, newId: string): Change {
  return { op: 'del', id, past: { [DELETED + markOf('replacement', newId)]: 1 } };
}

/** Each item of a set counts as a field of its own. */
function fieldsOf(record: Logged): Map<string, unknown> {
  const fields = Object.entries(record).flatMap(([name, value]): [string, unknown][] => {
    if (SETS.includes(name)) return itemsOf(value).map((item) => [itemName(name, item), true]);
    return DERIVED.includes(name) ? [] : [[name, value]];
  });
  return new Map(fields);
}

function marksLeft(from: Logged, to: Logged): string[] {
  const [before, after] = [fieldsOf(from), fieldsOf(to)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => canonical(before.get(name)) !== canonical(after.get(name)))
    .map((name) => markOf(name, before.get(name)));
}

/** The version that `line` makes of `before`. It takes over the past of `before`, so that a long log is read once. */
export function advance(before: Version | undefined, line: Version): Version {
  const { value: from, past = {} } = before ?? {};
  const value = line.value === false && from ? from : line.value;
  const isDeletion = value === null && from !== null;
  const left = from && value ? marksLeft(from, value) : [];
  for (const mark of isDeletion ? [DELETED] : left) past[mark] = (past[mark] ?? 0) + 1;
  for (const [mark, times] of Object.entries(line.past)) past[mark] = Math.max(past[mark] ?? 0, times);
  if (value === null && line.removal) past[DELETED + markOf('removal', line.removal)] = 1;
  if (isDeletion && from && !hasSeenText(past, from)) past[markOf('forgotten', from.text)] = 1;
  const isRepeat = from === value || (!!from && !!value && left.length === 0);
  return { value, past, removal: line.removal ?? (isRepeat ? before?.removal : undefined) };
}

/** Undefined for an operation of a later release. */
export function versionIn(entry: Entry): { id: string; version: Version } | undefined {
  const marks = Object.entries(isObject(entry.past) ? entry.past : {});
  const past = Object.fromEntries(marks.filter(([, times]) => isCount(times))) as Past;
  if (entry.op === 'other') return entry.unhides ? { id: entry.unhides, version: { value: false, past } } : undefined;
  return { id: entry.id, version: { value: entry.op === 'put' ? entry.record : null, past, removal: entry.removal } };
}

export function changeTo(id: string, { value, past, removal }: Version): Change {
  const notes = { removal, past: Object.keys(past).length > 0 ? past : undefined };
  if (value) return { op: 'put', record: value as unknown as MemoryRecord, ...notes };
  return { op: value === null ? 'del' : 'unhide', id, ...notes };
}
