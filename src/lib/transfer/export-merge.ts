import type { Sqlite } from '../disk/sqlite.js';
import { deletedAmong, importNoteOf } from '../memory/forget.js';
import { changedAt, teammateMark } from '../memory/sources/exported.js';
import { type MemoryRecord, retiredBy, shortId } from '../memory/store/record.js';
import { canonicalText } from '../text/fingerprint.js';
import { findSecret } from '../text/secrets.js';
import type { Layout, Part } from './export-formats.js';
import type { Skip } from './incoming.js';
import type { SkippedItem } from './read-source.js';

export interface Merged {
  parts: Part[];
  added: number;
  updated: number;
  removed: number;
  /** `path` is the memory's short id. */
  skipped: SkippedItem[];
}

/** Each new part goes before the first memory with a greater id. Ids are random, so two branches seldom collide. */
function insertedById(parts: readonly Part[], fresh: readonly Part[]): Part[] {
  const idOf = (part: Part | undefined): string => part?.memory?.fields.id ?? '';
  const waiting = fresh.toSorted((a, b) => (idOf(a) < idOf(b) ? 1 : -1));
  const last = parts.findLastIndex(({ memory }) => memory);
  const merged: Part[] = [];
  for (const [at, part] of parts.entries()) {
    while (waiting.length > 0 && idOf(waiting.at(-1)) < idOf(part)) merged.push(waiting.pop() as Part);
    merged.push(part);
    while (at === last && waiting.length > 0) merged.push(waiting.pop() as Part);
  }
  return [...merged, ...waiting.reverse()];
}

/** Why a memory stays out of a file that goes into git. */
function unfitToShare(record: MemoryRecord, allowSecret: boolean | undefined): Skip | undefined {
  if (record.disabled) return { reason: 'disabled' };
  const detail = allowSecret ? undefined : findSecret([record.text, record.cues, record.tags].join('\n'));
  return detail ? { reason: 'secret', detail } : undefined;
}

/** Changes only what the store speaks for. Other people's memories and hand-written lines stay as they are. */
export function merge(
  db: Sqlite,
  old: readonly Part[],
  records: readonly MemoryRecord[],
  { layout, isShared, allowSecret }: { layout: Layout; isShared: boolean; allowSecret?: boolean },
): Merged {
  const ids = old.flatMap(({ memory }) => memory?.fields.id ?? []);
  const deleted = deletedAmong(db, [...ids, ...ids.map(teammateMark)]);
  const isDropped = (id: string): boolean => deleted.has(id) && !deleted.has(teammateMark(id));
  const parts = old.filter(({ memory }) => !memory || !isDropped(memory.fields.id));
  const places = new Map(parts.flatMap(({ memory }, at) => (memory ? [[memory.fields.id, at]] : [])));
  const visible = isShared
    ? parts.flatMap(({ memory }) => (memory && !deleted.has(memory.fields.id) ? [memory] : []))
    : [];
  const texts = new Set(visible.map(({ text }) => canonicalText(text)));
  const retired = new Set(visible.flatMap(({ fields }) => retiredBy(fields)));
  const merged: Merged = { parts, added: 0, updated: 0, removed: old.length - parts.length, skipped: [] };

  const skipOf = (record: MemoryRecord): Skip | undefined => {
    if (record.text.trim() === '') return { reason: 'empty' };
    if (retired.has(record.id)) return { reason: 'replaced' };
    return isShared ? unfitToShare(record, allowSecret) : undefined;
  };

  const fresh: Part[] = [];
  for (const record of records) {
    const at = places.get(record.id);
    const there = at === undefined ? undefined : parts[at]?.memory;
    const isThere = there ? changedAt(there.fields) >= record.updatedAt : texts.has(canonicalText(record.text));
    if (isThere || (isShared && importNoteOf(record)?.shared)) continue;
    const skip = skipOf(record);
    if (skip) merged.skipped.push({ path: shortId(record.id), ...skip });
    else if (at === undefined) fresh.push(layout.partOf(record));
    else {
      parts[at] = layout.partOf(record);
      merged.updated++;
    }
  }
  return { ...merged, added: fresh.length, parts: isShared ? insertedById(parts, fresh) : [...parts, ...fresh] };
}
