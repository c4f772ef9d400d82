// Which project each transcript belongs to, also after its folder has been removed.
import { grouped } from '../base/values.js';
import type { Site } from '../clients/client.js';
import { siteOf } from '../clients/site.js';
import { statOrNothing } from '../disk/files.js';
import { findProject, type ProjectRef } from '../disk/project.js';
import type { Entry, TranscriptCache } from './cache.js';

/** Where clients and people put a repository's worktrees. */
const IN_WORKTREES = /[\\/](\.claude[\\/]|\.)worktrees[\\/].*/;

function projectAt(folder: string, { env }: Site): ProjectRef {
  const { id, origin } = findProject(folder);
  return { id, origin, path: siteOf({ cwd: folder, env }).mainRoot ?? folder };
}

/** A folder that is gone is known by what was seen before, by its recorded origin, or by a repository around it. */
function projectOf(folder: string, entries: readonly Entry[], site: Site): ProjectRef {
  if (statOrNothing(folder)) return projectAt(folder, site);
  const origin = entries.find(({ start }) => start?.origin)?.start?.origin;
  const project = entries.find((entry) => entry.project)?.project ?? projectAt(folder.replace(IN_WORKTREES, ''), site);
  return { ...project, origin: project.origin ?? origin };
}

/**
 * Notes each entry's repository, and gives the name of its project. Clones of one repository share a name: the path of
 * the one that still exists and has most transcripts.
 */
export function nameProjects(entries: readonly Entry[], cache: TranscriptCache): Map<Entry, string> {
  for (const [folder, own] of grouped(entries, ({ file }) => file.startFolder ?? '')) {
    if (!folder) continue;
    const project = projectOf(folder, own, cache.site);
    for (const entry of own) {
      cache.hasChanged ||= JSON.stringify(entry.project) !== JSON.stringify(project);
      entry.project = project;
    }
  }

  const placed = entries.filter(({ project }) => project);
  const trees = [...grouped(placed, ({ project }) => project?.path ?? '')]
    .map(([path, own]) => ({ path, own, exists: Number(statOrNothing(path) !== undefined) }))
    .sort((a, b) => b.exists - a.exists || b.own.length - a.own.length);
  const keys = new Map(
    trees.map(({ path, own }) => {
      const { origin, id } = own.find(({ project }) => project?.origin ?? project?.id)?.project ?? {};
      return [path, origin ?? id ?? path];
    }),
  );
  const names = new Map<string, string>();
  return new Map(
    trees.flatMap(({ path, own }) => {
      // The origin of a local clone is another tree's path.
      const ownKey = keys.get(path) ?? path;
      const key = keys.get(ownKey) ?? ownKey;
      const name = names.get(key) ?? path;
      names.set(key, name);
      return own.map((entry) => [entry, name] as const);
    }),
  );
}
