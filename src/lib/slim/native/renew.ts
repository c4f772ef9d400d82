// Brings a file's native copies in line with its topics, and never writes over a person's words.
import path from 'node:path';
import type { NativeClient } from '../../topics/native.js';
import type { Project } from '../project.js';
import type { FileState, TopicText } from '../state.js';
import { clientsOf, findCopies, isCurrent, type NativeCopy, wantedCopies } from './copies.js';
import { moveEdit } from './drift.js';

export interface CopyChanges {
  wanted: NativeCopy[];
  writes: NativeCopy[];
  removals: string[];
  notes: string[];
}

/** @param asked clients to add to those that have copies already. */
export function planCopies(
  project: Project,
  state: FileState,
  next: { folder: string; topics: readonly TopicText[] },
  asked: readonly NativeClient[] = [],
): CopyChanges {
  const own = state.sharer ? [] : [...state.topics.map((topic) => topic.path), ...state.spare];
  const found = findCopies(project.root, state.place.folder, own);
  const wanted = wantedCopies([...new Set([...clientsOf(found), ...asked])], next.folder, next.topics);
  const changes: CopyChanges = { wanted, writes: [], removals: [], notes: [] };
  for (const copy of found) {
    const fresh = wanted.find(({ file }) => file === copy.file);
    if (fresh && isCurrent(copy, fresh)) continue;
    if (copy.isEdited)
      changes.notes.push(
        `${copy.file} was edited by hand, so it is left as it is. ${next.topics.length > 0 ? moveEdit(copy.topic) : `Move the edit to ${state.source}, and delete the copy.`}`,
      );
    else if (fresh) changes.writes.push(fresh);
    else changes.removals.push(copy.file);
  }
  for (const copy of wanted.filter(({ file }) => !found.some((one) => one.file === file))) {
    if (project.read(copy.file))
      changes.notes.push(`${copy.file} is in the way of a copy of ${copy.topic}. Rename it.`);
    else changes.writes.push(copy);
  }
  return changes;
}

export function changeCopies(project: Project, { writes, removals }: CopyChanges): void {
  for (const { file, text } of writes) project.write(file, text);
  for (const file of removals) project.remove(file);
  for (const folder of removals.map((file) => path.posix.dirname(file)))
    for (const one of [folder, path.posix.dirname(folder)]) project.removeIfEmpty(one);
}
