// Works out which collections a request may draw on.
import { realPath } from '../../disk/files.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { isTopic, topicsOutOfReach } from '../../topics/reach.js';
import { fingerprintsIn } from '../index/browse.js';
import { type Collection, findCollections } from '../index/collections.js';
import { followSources } from '../index/follow-sources.js';
import { findSources, type Source } from '../sources/discover.js';
import type { Workspace } from '../workspace.js';
import type { Selection } from './request.js';
import { visibleCollections } from './visibility.js';

export interface Searchable {
  collections: Collection[];
  /** File names by collection id. */
  names: Map<number, string>;
  /** Sources that were left out because the caller's context holds them. */
  loaded: Collection[];
  loadedFingerprints: ReadonlySet<string>;
  now: number;
}

export interface IndexedSources {
  sources: Source[];
  loadedFiles: string[];
  warnings: string[];
  /** False if the deadline left some for the next call. */
  isFinished: boolean;
}

const describeCrowded = (folder: string): string =>
  `${folder} has too many files for a hook, which read only some. Recall reads them all; "thrift import" stores them.`;

/** Finds the request's sources and brings their collections up to date. Loaded files are indexed only to know their text. */
export function indexSources(db: Sqlite, workspace: Workspace, selection: Selection): IndexedSources {
  const hurry = selection.indexingDeadline && { crowded: new Set<string>() };
  const found = workspace.sources ? findSources(workspace.sources, selection.agentId, workspace.dataHome, hurry) : [];
  const loaded = selection.loadedFiles ?? [];
  const offered = found.filter(({ name }) => !selection.skipFiles?.includes(name));
  const topics = offered.filter(({ name }) => isTopic(name)).map(({ file }) => file);
  const instructionFiles = [...loaded, ...found.filter(({ kind }) => kind === 'instructions').map(({ file }) => file)];
  const { root = '', cwd = '' } = workspace.sources ?? {};
  const unwanted = selection.skipTopics
    ? new Set(topics)
    : topicsOutOfReach(topics, { root: realPath(root), cwd: realPath(cwd), instructionFiles });
  const wanted = offered
    .filter(({ kind }) => kind !== 'instructions' || !selection.skipInstructionFiles)
    .filter(({ file }) => !unwanted.has(file));
  const { current, warnings, isFinished } = followSources(
    db,
    [...new Set([...loaded, ...wanted.map(({ file }) => file)])],
    selection.indexingDeadline,
  );
  return {
    sources: wanted.filter(({ file }) => current.includes(file)),
    loadedFiles: loaded.filter((file) => current.includes(file)),
    warnings: [...warnings, ...[...(hurry?.crowded ?? [])].map(describeCrowded)],
    isFinished,
  };
}

function collectionsOfFiles(db: Sqlite, files: readonly string[]): Collection[] {
  if (files.length === 0) return [];
  const owners = files.map((file) => ({ file }));
  const byFile = new Map(findCollections(db, owners).map((collection) => [collection.owner.file, collection]));
  return files.flatMap((file) => byFile.get(file) ?? []);
}

export function findSearchable(
  db: Sqlite,
  workspace: Workspace,
  selection: Selection,
  indexed: IndexedSources,
  withStore: boolean,
): Searchable {
  const loaded = collectionsOfFiles(db, indexed.loadedFiles);
  const nameOf = new Map(indexed.sources.map(({ file, name }) => [file, name]));
  // A copy of a whole file, such as AGENTS.md beside CLAUDE.md, would otherwise double the baseline.
  const digests = new Set(loaded.map(({ digest }) => digest));
  const files = collectionsOfFiles(db, [...nameOf.keys()]).filter(
    ({ digest }) => !digests.has(digest) && digests.add(digest),
  );
  return {
    collections: [...(withStore ? visibleCollections(db, workspace, selection) : []), ...files],
    names: new Map(files.map(({ id, owner }) => [id, nameOf.get(owner.file as string) as string])),
    loaded,
    loadedFingerprints: new Set(fingerprintsIn(db, loaded)),
    now: workspace.now(),
  };
}
