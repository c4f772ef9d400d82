import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { sum } from '../base/values.js';
import { realPath } from '../disk/files.js';
import type { ProjectRef } from '../disk/project.js';
import type { Collection } from '../memory/index/collections.js';
import { folderName } from './formats.js';
import type { ProjectView } from './views.js';

export interface ProjectCollections extends ProjectView {
  collections: Collection[];
}

function identitiesOf({ id, origin, path: folder }: ProjectRef): string[] {
  return [id && `id:${id}`, origin && `origin:${origin}`, `path:${folder}`].filter((key): key is string => !!key);
}

/** Worktrees, moves and second clones each have a collection, but are one project. Largest first. */
export function groupByProject(collections: readonly Collection[]): ProjectCollections[] {
  const groups = new Map<string, Collection[]>();
  for (const collection of collections) {
    if (!collection.owner.project || collection.records === 0) continue;
    const joined = new Set(identitiesOf(collection.owner.project).map((key) => groups.get(key) ?? []));
    const group = [...[...joined].flat(), collection];
    for (const { owner } of group) for (const key of identitiesOf(owner.project as ProjectRef)) groups.set(key, group);
  }
  const projects = [...new Set(groups.values())].map((group) => {
    const largest = group.reduce((a, b) => (b.records > a.records ? b : a));
    const folder = (largest.owner.project as ProjectRef).path;
    return {
      name: folderName(folder),
      path: folder,
      memoryCount: sum(group, ({ records }) => records),
      collections: group,
    };
  });
  return projects.sort((a, b) => b.memoryCount - a.memoryCount);
}

export function collectionsOfProject(collections: readonly Collection[], nameOrPath: string): Collection[] {
  const folders = [nameOrPath, realPath(path.resolve(nameOrPath))];
  const isNamed = ({ owner: { project } }: Collection): boolean =>
    !!project && (folders.includes(project.path) || folderName(project.path) === nameOrPath);
  if (!collections.some(isNamed)) {
    const message = `No memory belongs to a project ${JSON.stringify(nameOrPath)}. Give its folder, or the folder's name.`;
    throw new ThriftError('unknown_project', message);
  }
  return groupByProject(collections).flatMap((project) =>
    project.collections.some(isNamed) ? project.collections : [],
  );
}
