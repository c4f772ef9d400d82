// Which stored memories their owner means by a tag, a scope, an age or a project.
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { requireTime } from '../base/time.js';
import { realPath } from '../disk/files.js';
import { asProject, belongsTo, findProject, type Project } from '../disk/project.js';
import { LIST } from '../disk/sql-lists.js';
import type { Sqlite } from '../disk/sqlite.js';
import { canonicalText } from '../text/fingerprint.js';
import { type Collection, idsOf, memoryCollections } from './index/collections.js';
import { selectRecords } from './index/record-reader.js';
import { isKnownTime, statedAt } from './store/age.js';
import { requireScope } from './store/checks.js';
import type { MemoryRecord } from './store/record.js';
import { cleanTags } from './store/tags.js';
import type { OwnerView } from './workspace.js';

/** A memory must meet every part. Other projects' memories are left out unless they are asked for. */
export interface MemoryFilter {
  /** Any of these. */
  tags?: readonly string[];
  scope?: string;
  /** A duration or a date. */
  olderThan?: string;
  /** Only this project's: its folder, or the folder's name. */
  project?: string;
  allProjects?: boolean;
}

/** The folder may be gone, which is a reason to forget its memories. */
function namedProject(collections: readonly Collection[], nameOrPath: string): Project {
  const refs = collections.flatMap(({ owner, records }) => (records > 0 && owner.project) || []);
  const folder = realPath(path.resolve(nameOrPath));
  const named = refs.filter((ref) => ref.path === folder || path.basename(ref.path) === nameOrPath);
  const found = findProject(folder);
  if (nameOrPath === '.' || (nameOrPath !== '' && found.gitFolder && found.path === folder)) return found;

  const [first] = named;
  if (first && nameOrPath !== '') {
    if (named.every((ref) => ref.path === first.path || belongsTo(ref, asProject(first), first.path)))
      return asProject(first);
    const folders = [...new Set(named.map((ref) => ref.path))].join(', ');
    throw new ThriftError('ambiguous_project', `Several projects are called ${nameOrPath}: ${folders}. Give the path.`);
  }
  const message = `No memory belongs to a project ${JSON.stringify(nameOrPath)}. Give its folder, or the folder's name.`;
  throw new ThriftError('unknown_project', message);
}

export function collectionsMatching(db: Sqlite, view: OwnerView, filter: MemoryFilter): Collection[] {
  const scope = filter.scope === undefined ? undefined : requireScope(filter.scope);
  const all = memoryCollections(db);
  const isNamed = filter.project !== undefined;
  const project = filter.project === undefined ? view.project() : namedProject(all, filter.project);
  return all.filter(({ owner }) => {
    if (scope && owner.scope !== scope) return false;
    if (!owner.project) return !isNamed;
    if (!isNamed) return filter.allProjects || (project && belongsTo(owner.project, project, view.userHome));
    // With the project as the home, a plain folder above it is not taken to be part of it.
    return project && (owner.project.path === project.path || belongsTo(owner.project, project, project.path));
  });
}

/** Oldest first, with those that are pinned, disabled or expired. */
export function memoriesMatching(view: OwnerView, filter: MemoryFilter): MemoryRecord[] {
  const tags = new Set(cleanTags(filter.tags)?.map(canonicalText));
  // An unset shell variable must not widen a removal.
  if (filter.tags && tags.size === 0) throw new ThriftError('invalid_tags', 'The tag is empty. Name one.');
  const { olderThan } = filter;
  const before = olderThan === undefined ? undefined : requireTime('The age', olderThan, 'before', view.now());
  return view.store
    .read((db) =>
      selectRecords(db, `WHERE collection IN ${LIST} ORDER BY seq`, idsOf(collectionsMatching(db, view, filter))),
    )
    .filter((record) => tags.size === 0 || record.tags?.some((tag) => tags.has(canonicalText(tag))))
    .filter((record) => before === undefined || (isKnownTime(statedAt(record), before) && statedAt(record) < before));
}
