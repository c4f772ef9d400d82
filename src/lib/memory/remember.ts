import { claimProject } from '../disk/project.js';
import { findReplaced } from './forget.js';
import { recordsWithIds, recordWithText } from './index/record-reader.js';
import { findSimilar } from './index/similar.js';
import { patched } from './memory-store.js';
import { collectionsInScope } from './recall/visibility.js';
import { ageSince, statedAt } from './store/age.js';
import { createRecord, type NewMemory, refuseSecrets, requireScope, requireText } from './store/checks.js';
import type { Change } from './store/entries.js';
import { replacementOf } from './store/past.js';
import { hasExpired, isScope, type MemoryRecord, retiredBy } from './store/record.js';
import type { Workspace } from './workspace.js';

const SIMILAR_SHOWN = 3;

export interface RememberRequest extends Omit<NewMemory, 'scope' | 'project'> {
  /** By default the project, or the scope of the memory that is replaced. */
  scope?: string;
  /** The id of a memory that this one retires. */
  replaces?: string;
  allowSecret?: boolean;
}

/** The record, and what the caller should know about it. */
export interface Remembered extends MemoryRecord {
  /** The text was already stored, and this is that memory. */
  duplicate?: true;
  /** It had expired, and is recalled again. */
  revived?: true;
  /** The id of the memory that was retired. */
  replaced?: string;
  /** Memories that say nearly the same, one of which this may have been meant to replace. */
  similar?: { id: string; text: string }[];
}

/** A replacement keeps the old memory's scope, tags, cues and pin, unless the request says otherwise. */
function newMemory(workspace: Workspace, request: RememberRequest, old: MemoryRecord | undefined): NewMemory {
  const project = workspace.project();
  const inherited = isScope(old?.scope) ? old.scope : undefined;
  const scope = requireScope(request.scope ?? inherited ?? (project ? 'project' : 'org'));
  const oldProject = request.scope === undefined ? old?.project : undefined;
  return {
    scope,
    project: scope === 'project' ? (oldProject ?? (project && claimProject(project))) : undefined,
    agentId: request.agentId ?? old?.agentId,
    sessionId: request.sessionId ?? old?.sessionId,
    text: request.text.trim(),
    tags: request.tags ?? old?.tags,
    cues: request.cues ?? old?.cues,
    pinned: request.pinned ?? old?.pinned,
    expires: request.expires,
  };
}

/**
 * Saying a thing again may add tags, cues, a pin or an expiry to it, and renews it if it is old or has expired.
 * Returns `existing` itself if nothing changes.
 */
function merged(existing: MemoryRecord, repeat: MemoryRecord, setsExpiry: boolean): MemoryRecord {
  const now = repeat.updatedAt;
  const isExpired = hasExpired(existing, now);
  const expiresAt = setsExpiry || isExpired ? repeat.expiresAt : existing.expiresAt;
  const confirmedAt = isExpired || ageSince(statedAt(existing), now) ? now : undefined;
  const isRenewed = confirmedAt !== undefined || expiresAt !== existing.expiresAt;
  const tags = [...new Set([...(existing.tags ?? []), ...(repeat.tags ?? [])])];
  const addsTags = repeat.tags?.some((tag) => !existing.tags?.includes(tag));
  const known = new Set(existing.cues?.toLowerCase().split(/\s+/));
  const newCues = repeat.cues?.split(/\s+/).filter((word) => !known.has(word.toLowerCase())) ?? [];
  const retires = repeat.retires && [...new Set([...retiredBy(existing), ...repeat.retires])];
  const addsPin = repeat.pinned && !existing.pinned;
  if (!addsTags && newCues.length === 0 && !retires && !addsPin && !isRenewed) return existing;
  const cues = newCues.length > 0 ? [existing.cues ?? [], newCues].flat().join(' ') : undefined;
  const pinned = existing.pinned || repeat.pinned;
  const patch = { tags: addsTags ? tags : undefined, cues, pinned, retires, confirmedAt, expiresAt: expiresAt ?? null };
  return patched(existing, patch, now);
}

export function remember(workspace: Workspace, request: RememberRequest): Remembered {
  const text = requireText(request.text);
  if (!request.allowSecret) {
    refuseSecrets([text, request.cues, request.tags].join('\n'), '--allow-secret (allowSecret in a tool call)');
  }
  const { replaces } = request;
  const { old, retires = [] } = replaces === undefined ? {} : findReplaced(workspace, replaces);
  const fresh = createRecord(newMemory(workspace, request, old), workspace.now());
  if (retires.length > 0) fresh.retires = retires;
  if (old) fresh.firstId = old.firstId ?? old.id;

  return workspace.store.write<Remembered>((db) => {
    const collections = collectionsInScope(db, workspace, fresh.scope, fresh);
    const sameText = recordWithText(db, collections, text);
    const existing = sameText?.id === old?.id ? undefined : sameText;
    const record = existing ? merged(existing, fresh, request.expires !== undefined) : fresh;

    // The new fact is written first: a crash between the two lines must not lose both.
    const changes: Change[] = record === existing ? [] : [{ op: 'put', record }];
    if (old) changes.push(replacementOf(old.id, record.id));

    const similarIds = existing ? [] : findSimilar(db, collections, text).filter((id) => id !== old?.id);
    const similar = similarIds.slice(0, SIMILAR_SHOWN).flatMap((id) => recordsWithIds(db, [id]));
    const result: Remembered = { ...record };
    if (existing) result.duplicate = true;
    if (existing && hasExpired(existing, fresh.createdAt)) result.revived = true;
    if (old) result.replaced = old.id;
    if (similar.length > 0) result.similar = similar.map(({ id, text }) => ({ id, text }));
    return { changes, result };
  });
}
