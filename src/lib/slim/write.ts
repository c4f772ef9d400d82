// Every write replaces one file in one step, and the instruction file's own is the one that counts. Until it has
// an index it is whole, and once it has one its topics exist. So a crash at any point leaves a working state.
import path from 'node:path';
import type { Place } from '../clients/client.js';
import { withLock } from '../disk/lock.js';
import { resolvePaths } from '../disk/paths.js';
import { hashText } from '../text/fingerprint.js';
import type { Site } from './layout/index-lines.js';
import type { Project } from './project.js';
import type { Split } from './split.js';
import { type FileState, readState } from './state.js';

export function exclusively<Result>(project: Project, { env }: Place, work: () => Result): Result {
  return withLock(path.join(resolvePaths({}, env).home, 'locks', `slim-${hashText(project.root)}`), work);
}

export function makeWhole(project: Project, state: FileState, whole: Buffer): void {
  const { sharer, record, place } = state;
  if (state.isSlimmed) project.write(state.source, whole);
  for (const file of [...(sharer ? [] : state.topics.map((topic) => topic.path)), ...state.spare]) project.remove(file);
  const heir = sharer && record ? { ...record, source: path.posix.relative(place.folder, sharer) } : undefined;
  if (record) project.replaceRecord(place, record.source, heir);
  project.tidy(place);
}

export function writeSplit(project: Project, site: Site, { core, topics, record }: Split): void {
  project.replaceRecord(site, record.source, record);
  try {
    for (const topic of topics) project.write(topic.path, topic.bytes);
    project.write(site.source, core);
  } catch (error) {
    const state = readState(project, site.source, []);
    makeWhole(project, state, state.bytes);
    throw error;
  }
}
