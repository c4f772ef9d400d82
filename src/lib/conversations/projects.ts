// Which project each transcript belongs to, also after its folder has been removed.
import { grouped } from '../base/values.js';
import type { Site } from '../clients/client.js';
import { siteOf } from '../clients/site.js';
import { statOrNothing } from '../disk/files.js';
import { findProject } from '../disk/project.js';
import type { Entry, TranscriptCache } from './cache.js';

/** Where clients and people put a repository's worktrees, such as `.worktrees/NAME`. */
const IN_WORKTREES = /[\\/]\.(\w+[\\/])?worktrees[\\/][^\\/]+/;

type Placed = NonNullable<Entry['project']>;

function projectAt(folder: string, { env }: Site): Placed {
  const { id, origin, path: tree } = findProject(folder);
  return { id, origin, tree, path: siteOf({ cwd: folder, env }).mainRoot ?? folder };
}

function projectAround(goneFolder: string, site: Site): Placed {
  const worktree = IN_WORKTREES.exec(goneFolder);
  const above = goneFolder.slice(0, worktree?.index);
  // A client may keep the worktrees of all repositories in one's home.
  if (!worktree || above === site.home) return projectAt(goneFolder, site);
  return { ...projectAt(above, site), tree: above + worktree[0] };
}

/** A folder that is gone is known by what was seen before, by its recorded origin, or by a repository around it. */
function projectOf(folder: string, entries: readonly Entry[], site: Site): Placed {
  if (statOrNothing(folder)) return projectAt(folder, site);
  const recorded = entries.find(({ start }) => start?.origin)?.start?.origin;
  const seen = entries.find((entry) => entry.project)?.project;
  const project = seen ?? (recorded ? { path: folder, tree: folder } : projectAround(folder, site));
  return { ...project, origin: project.origin ?? recorded };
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
