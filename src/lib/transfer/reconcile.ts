// Decides what a batch of candidates changes in the store. It only reads, so a dry run is the same code.

import { LIST } from '../disk/sql-lists.js';
import type { Sqlite } from '../disk/sqlite.js';
import { deletedAmong } from '../memory/forget.js';
import { recordsWithIds, selectRecords } from '../memory/index/record-reader.js';
import { sumOf } from '../memory/sources/exported.js';
import type { MemoryRecord } from '../memory/store/record.js';
import { normaliseNewlines } from '../text/encoding.js';
import { canonicalText, fingerprintOf } from '../text/fingerprint.js';
import { findSecret } from '../text/secrets.js';
import type { Candidate } from './candidates.js';
import { derivedId, isSameOwner, ownerKey, retiredMark } from './identity.js';
import type { Skip } from './incoming.js';

export interface Outcome {
  candidate: Candidate;
  verdict: 'added' | 'updated' | 'unchanged' | Skip['reason'];
  /** The stored memory that stands for the candidate. */
  id: string;
  /** To be written. */
  record?: MemoryRecord;
  detail?: string;
}

export interface ReconcileOptions {
  /** The ids that earlier batches settled. */
  settled: ReadonlySet<string>;
  allowSecret?: boolean;
  /** For a dry run of `--clear`. */
  asIfEmpty?: boolean;
  now: number;
}

interface Match {
  candidate: Candidate;
  id: string;
  stored?: MemoryRecord;
  isForgotten?: boolean;
}

/** An id that an import retired, or that another owner holds, leads on to one derived from it. */
function matchIds(db: Sqlite, candidates: readonly Candidate[], asIfEmpty: boolean | undefined): Match[] {
  const matches = candidates.map((candidate): Match => ({ candidate, id: candidate.record.id }));
  for (let open = matches; open.length > 0; ) {
    const ids = open.map(({ id }) => id);
    const stored = new Map((asIfEmpty ? [] : recordsWithIds(db, ids)).map((record) => [record.id, record]));
    const deleted = deletedAmong(db, [...ids, ...ids.map(retiredMark)]);
    open = open.filter((match) => {
      const { record, isRehomed } = match.candidate;
      match.stored = stored.get(match.id);
      match.isForgotten = deleted.has(match.id);
      const isTaken = match.stored && isRehomed && !isSameOwner(match.stored, record);
      const leadsOn = isTaken || (match.isForgotten && deleted.has(retiredMark(match.id)));
      if (leadsOn) match.id = derivedId(match.id, ownerKey(record));
      return leadsOn;
    });
  }
  return matches;
}

function storedByText(db: Sqlite, texts: readonly string[]): Map<string, MemoryRecord[]> {
  const byText = new Map<string, MemoryRecord[]>();
  for (const record of selectRecords(db, `WHERE fingerprint IN ${LIST}`, JSON.stringify(texts.map(fingerprintOf)))) {
    const text = canonicalText(record.text);
    if (!byText.get(text)?.push(record)) byText.set(text, [record]);
  }
  return byText;
}

const withTagsOf = (stored: MemoryRecord, { tags }: MemoryRecord): string[] | undefined =>
  tags ? [...new Set([...(stored.tags ?? []), ...tags])] : stored.tags;

/** What the user has done to a piece since, such as pinning, editing or disabling it, stands. */
function refreshedPiece(stored: MemoryRecord, { record }: Candidate): MemoryRecord {
  const { imported } = record;
  const pinned = imported?.pinned === stored.imported?.pinned ? stored.pinned : record.pinned;
  return { ...stored, tags: withTagsOf(stored, record), cues: record.cues, pinned, imported };
}

/** The later version wins. With equal times, the file was edited by hand. */
function refreshedRecord(stored: MemoryRecord, { record, exportedSum }: Candidate): MemoryRecord {
  const { text, tokens, cues, pinned, disabled, updatedAt, confirmedAt, expiresAt } = record;
  if (updatedAt < stored.updatedAt) {
    // A later tag or pin here does not outdate an edit of the words there.
    const isEdit = exportedSum === sumOf(stored.text) && exportedSum !== sumOf(text);
    return isEdit ? { ...stored, text, tokens } : stored;
  }
  const tags = updatedAt > stored.updatedAt ? record.tags : withTagsOf(stored, record);
  const fields = { tags, cues, pinned, disabled, updatedAt, confirmedAt, expiresAt };
  const isSameText = normaliseNewlines(text) === normaliseNewlines(stored.text);
  return { ...stored, ...(isSameText ? {} : { text, tokens }), ...fields };
}

function contentOf(record: MemoryRecord): string {
  const { text, tags = [], cues, pinned, disabled, confirmedAt, expiresAt } = record;
  return JSON.stringify([text, tags, cues, pinned, disabled, confirmedAt, expiresAt, record.imported]);
}

export function reconcile(db: Sqlite, candidates: readonly Candidate[], options: ReconcileOptions): Outcome[] {
  const matches = matchIds(db, candidates, options.asIfEmpty);
  const newTexts = matches.flatMap(({ stored, candidate }) => (stored ? [] : [candidate.record.text]));
  const sameTexts = storedByText(db, options.asIfEmpty ? [] : newTexts);
  const inBatch = new Set<string>();

  return matches.map(({ candidate, id, stored, isForgotten }): Outcome => {
    const { record, hasOwnId } = candidate;
    if (isForgotten) return { candidate, id, verdict: 'forgotten' };
    if (options.settled.has(id) || inBatch.has(id)) return { candidate, id, verdict: 'duplicate' };
    inBatch.add(id);

    // Two memories that one export holds stay two, even with the same text.
    const isTwin = (other: MemoryRecord): boolean => isSameOwner(other, record) && !options.settled.has(other.id);
    const twin = stored ? undefined : sameTexts.get(canonicalText(record.text))?.find(isTwin);
    // A piece whose letter case or spacing was edited is no twin of its own old version.
    const isOldVersion =
      twin && !hasOwnId && twin.text !== record.text && twin.imported?.from === candidate.origin.note.from;
    if (twin && !isOldVersion) return { candidate, id: twin.id, verdict: 'duplicate' };

    const next = stored ? (hasOwnId ? refreshedRecord : refreshedPiece)(stored, candidate) : { ...record, id };
    if (stored && contentOf(next) === contentOf(stored)) return { candidate, id, verdict: 'unchanged' };
    const detail = options.allowSecret ? undefined : findSecret([next.text, next.cues, next.tags].join('\n'));
    if (detail) return { candidate, id, verdict: 'secret', detail };
    if (stored && !hasOwnId) next.updatedAt = Math.max(options.now, stored.updatedAt + 1);
    return { candidate, id, verdict: stored ? 'updated' : 'added', record: next };
  });
}
