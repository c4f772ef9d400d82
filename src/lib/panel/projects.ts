// The projects that the store, the meter, the transcripts and the controls know of, as one list.
import path from 'node:path';
import type { MeteredProject } from '../accounting/meter/summary/queries.js';
import { NO_PROJECT } from '../accounting/meter/summary/tables.js';
import type { Spending } from '../accounting/saving/spending.js';
import { ThriftError } from '../base/errors.js';
import { sum } from '../base/values.js';
import { realPath, statOrNothing } from '../disk/files.js';
import { findProject, type ProjectRef } from '../disk/project.js';
import type { Collection } from '../memory/index/collections.js';
import { folderName } from './formats.js';
import { UNATTRIBUTED } from './wording.js';

export interface KnownProject {
  name: string;
  /** The one that names it, and all under which it was recorded. */
  ref: ProjectRef;
  refs: ProjectRef[];
  /** Its checkouts that still exist, the one that names it first. */
  folders: string[];
  collections: Collection[];
  meterKeys: string[];
  spending: Spending[];
  memoryCount: number;
  lastAt: number | null;
}

/** What a project's name or folder stands for. */
export interface Chosen {
  projects: KnownProject[];
  meterKeys: string[];
}

interface Mention extends Partial<MeteredProject> {
  ref: ProjectRef;
  collection?: Collection;
  spending?: Spending;
}

function identitiesOf({ id, origin, path: folder }: ProjectRef): string[] {
  // A local clone's origin is the folder that it was cloned from.
  const cloned = origin && `${path.isAbsolute(origin) ? 'path' : 'origin'}:${origin}`;
  return [id && `id:${id}`, cloned, `path:${folder}`].filter((key): key is string => !!key);
}

function projectOf(mentions: readonly Mention[]): KnownProject {
  const collections = mentions.flatMap(({ collection }) => collection ?? []);
  const used = mentions.filter(({ lastAt }) => lastAt !== undefined);
  const lastAt = used.length > 0 ? Math.max(...used.map((mention) => mention.lastAt ?? 0)) : null;
  // The checkout in which it was first used names it, so that a later clone does not. One that is gone was moved.
  const existing = mentions
    .filter(({ ref }) => statOrNothing(ref.path)?.isDirectory())
    .sort((a, b) => (a.firstAt ?? Number.MAX_VALUE) - (b.firstAt ?? Number.MAX_VALUE));
  const weightOf = (mention: Mention): number => mention.lastAt ?? mention.collection?.records ?? 0;
  const { ref } = existing[0] ?? mentions.reduce((a, b) => (weightOf(b) > weightOf(a) ? b : a));
  return {
    name: folderName(ref.path),
    ref,
    refs: mentions.map((mention) => mention.ref),
    folders: [...new Set(existing.map((mention) => mention.ref.path))],
    collections,
    meterKeys: mentions.flatMap(({ key }) => key ?? []),
    spending: mentions.flatMap(({ spending }) => spending ?? []),
    memoryCount: sum(collections, ({ records }) => records),
    lastAt,
  };
}

/** Worktrees, moves and second clones are recorded apart, but are one project. Most memories first. */
export function knownProjects(
  collections: readonly Collection[],
  metered: readonly MeteredProject[] = [],
  switchedOff: readonly ProjectRef[] = [],
  spent: readonly Spending[] = [],
): KnownProject[] {
  const stored = collections.flatMap((collection) =>
    collection.owner.project && collection.records > 0 ? [{ ref: collection.owner.project, collection }] : [],
  );
  const billed = spent
    .filter(({ project, sessions }) => project.path !== '' && sessions.length > 0)
    .map((spending) => {
      const { gitFolder: _, ...ref } = spending.project;
      return { ref, spending, lastAt: Math.max(...spending.sessions.map(({ lastAt }) => lastAt)) };
    });
  const groups = new Map<string, Mention[]>();
  for (const mention of [...stored, ...metered, ...billed, ...switchedOff.map((ref) => ({ ref }))]) {
    const joined = new Set(identitiesOf(mention.ref).map((key) => groups.get(key) ?? []));
    const group = [...[...joined].flat(), mention];
    for (const { ref } of group) for (const key of identitiesOf(ref)) groups.set(key, group);
  }
  return [...new Set(groups.values())].map(projectOf).sort((a, b) => b.memoryCount - a.memoryCount);
}

export function projectAt(projects: readonly KnownProject[], folder: string | undefined): KnownProject | undefined {
  return projects.find(({ refs }) => refs.some((ref) => ref.path === folder));
}

function projectsNamed(projects: readonly KnownProject[], nameOrPath: string): KnownProject[] {
  const having = (test: (ref: ProjectRef) => boolean): KnownProject[] => projects.filter(({ refs }) => refs.some(test));
  const folder = realPath(path.resolve(nameOrPath));
  const named = having((ref) => [nameOrPath, folder].includes(ref.path) || folderName(ref.path) === nameOrPath);
  if (named.length > 0 || !statOrNothing(folder)?.isDirectory()) return named;
  const around = identitiesOf(findProject(folder));
  return having((ref) => identitiesOf(ref).some((key) => around.includes(key)));
}

export function chooseProjects(known: readonly KnownProject[], nameOrPath: string): Chosen {
  if (nameOrPath === UNATTRIBUTED) return { projects: [], meterKeys: [NO_PROJECT] };
  const projects = projectsNamed(known, nameOrPath);
  if (projects.length > 0) return { projects, meterKeys: projects.flatMap(({ meterKeys }) => meterKeys) };
  const message = `No memory belongs to a project ${JSON.stringify(nameOrPath)}, and no receipt or transcript does. "thrift panel projects" lists them.`;
  throw new ThriftError('unknown_project', message);
}
