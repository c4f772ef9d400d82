import { LIST } from '../disk/sql-lists.js';
import type { Sqlite } from '../disk/sqlite.js';
import { deletedAmong } from '../memory/forget.js';
import { selectRecords } from '../memory/index/record-reader.js';
import { changedAt, sumOf, teammateMark } from '../memory/sources/exported.js';
import { hasExpired, type MemoryRecord, retiredBy, shortId } from '../memory/store/record.js';
import { canonicalText } from '../text/fingerprint.js';
import { findSecret } from '../text/secrets.js';
import { withForgotten, withoutForgotten } from './export-forgotten.js';
import type { ExportedMemory, Layout, Part } from './export-formats.js';
import { describeEdit, isBaseOfEdit, isEditedByHand } from './hand-edits.js';
import type { Skip } from './incoming.js';
import { historyLookup } from './logged-versions.js';
import type { SkippedItem } from './read-source.js';

export interface Merged {
  parts: Part[];
  added: number;
  updated: number;
  removed: number;
  /** `path` is the memory's short id. */
  skipped: SkippedItem[];
  warnings: string[];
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

interface MergeOptions {
  layout: Layout;
  isShared: boolean;
  allowSecret?: boolean;
  logPath?: string;
  now: number;
}

/** The ids whose items leave the file: what was forgotten or has expired, and in a team's file what was disabled. */
function withdrawnAmong(db: Sqlite, ids: readonly string[], { isShared, now }: MergeOptions): Set<string> {
  const deleted = deletedAmong(db, [...ids, ...ids.map(teammateMark)]);
  const clauses = `WHERE id IN ${LIST} AND (expiresAt <= ? OR (disabled AND ?))`;
  const unfit = selectRecords(db, clauses, JSON.stringify(ids), now, Number(isShared));
  return new Set([
    ...ids.filter((id) => deleted.has(id) && !deleted.has(teammateMark(id))),
    ...unfit.filter((record) => !(isShared && record.imported?.shared)).map(({ id }) => id),
  ]);
}

/** Changes only what the store speaks for. Other people's memories, edits and hand-written lines stay. */
export function merge(
  db: Sqlite,
  old: readonly Part[],
  records: readonly MemoryRecord[],
  options: MergeOptions,
): Merged {
  const { layout, isShared, allowSecret, logPath, now } = options;
  const ids = old.flatMap(({ memory }) => memory?.fields.id ?? []);
  const forgottenThere = new Set(old.flatMap(({ forgotten = [] }) => forgotten));
  const historyOf = historyLookup(logPath, [...ids, ...forgottenThere]);
  const warnings = old.flatMap(({ rival }) => (rival ? describeEdit('rival', rival) : []));
  let removed = 0;
  const skipped: SkippedItem[] = [];

  const withdrawn = withdrawnAmong(db, ids, options);
  const replacedHere = new Set(records.flatMap(retiredBy));
  const parts = old.flatMap((part) => {
    const { memory } = part;
    if (!memory || !withdrawn.has(memory.fields.id)) return part;
    removed++;
    // Whoever replaces a memory that they never stored has read it in this file, edits and all.
    const wasRead = replacedHere.has(memory.fields.id) && historyOf(memory.fields.id).versions.length === 0;
    if (wasRead || !isEditedByHand(memory, historyOf)) return [];
    warnings.push(describeEdit('orphaned', memory));
    return layout.partDetached(memory);
  });

  const places = new Map(parts.flatMap(({ memory }, at) => (memory ? [[memory.fields.id, at]] : [])));
  const hidden = deletedAmong(db, isShared ? ids : []);
  const visible = isShared
    ? parts.flatMap(({ memory }) => (memory && !hidden.has(memory.fields.id) ? memory : []))
    : [];
  const texts = new Set(visible.map(({ text }) => canonicalText(text)));
  const retired = new Set(visible.flatMap(({ fields }) => retiredBy(fields)));

  const skipOf = (record: MemoryRecord): Skip | undefined => {
    const { id, text } = record;
    if (text.trim() === '') return { reason: 'empty' };
    if (hasExpired(record, now)) return { reason: 'expired' };
    if (retired.has(id)) return { reason: 'replaced' };
    if (forgottenThere.has(id) && !places.has(id) && !historyOf(id).wasDeleted)
      return { reason: 'forgotten-elsewhere' };
    return isShared ? unfitToShare(record, allowSecret) : undefined;
  };
  const updated = (record: MemoryRecord, there: ExportedMemory): Part[] => {
    if (sumOf(there.text) === sumOf(record.text) || !isEditedByHand(there, historyOf)) return [layout.partOf(record)];
    const isBase = isBaseOfEdit(record, there, historyOf);
    warnings.push(describeEdit(isBase ? 'kept' : 'rival', there));
    return isBase ? [layout.partOf(record, there.text)] : [layout.partOf(record), layout.partDetached(there)];
  };

  const fresh: Part[] = [];
  const updates = new Map<number, Part[]>();
  for (const record of records) {
    const at = places.get(record.id) ?? -1;
    const there = parts[at]?.memory;
    const isThere = there ? changedAt(there.fields) >= record.updatedAt : texts.has(canonicalText(record.text));
    if (isThere || (isShared && record.imported?.shared)) continue;
    const skip = skipOf(record);
    if (skip) skipped.push({ path: shortId(record.id), ...skip });
    else if (there) updates.set(at, updated(record, there));
    else fresh.push(layout.partOf(record));
  }

  const current = parts.flatMap((part, at) => updates.get(at) ?? part);
  const kept = withoutForgotten(current, new Set(fresh.flatMap(({ memory }) => memory?.fields.id ?? [])), layout);
  return {
    parts: isShared ? insertedById(kept, fresh) : withForgotten(db, [...kept, ...fresh], layout),
    added: fresh.length,
    updated: updates.size,
    removed,
    skipped,
    warnings,
  };
}
