// Gathers what every client loads in one place, before anything is counted.
import path from 'node:path';
import type { Client, Inventory, Loading, Notebook, Place, Site } from '../clients/client.js';
import type { SourceFile } from '../clients/disk.js';
import { CLIENTS } from '../clients/registry.js';
import { onceEach, whole } from '../clients/rules.js';
import { siteOf } from '../clients/site.js';
import { foldersDownTo } from '../disk/paths.js';
import { SLIM_FOLDERS, topicsFolder } from '../topics/record.js';
import { readSlimmed } from '../topics/slimmed.js';
import { inventoryOf } from './standing/items.js';
import { type Tree, walkTree } from './tree.js';

export interface ClientLoading extends Loading {
  client: Client;
  inventory: Inventory;
  notebooks: Notebook[];
}

export interface Survey {
  site: Site;
  tree: Tree;
  loadings: ClientLoading[];
  notebooks: Notebook[];
}

export const TOPIC_NOTE = 'topic moved out by slim';

function findTopics({ disk, gitRoot, cwd }: Site, listed: Iterable<string>): SourceFile[] {
  const folders = foldersDownTo(gitRoot ?? cwd, cwd).flatMap((folder) =>
    Object.values(SLIM_FOLDERS).map((slimFolder) => path.join(folder, topicsFolder(slimFolder))),
  );
  return disk.readAll([...new Set([...folders.flatMap((folder) => disk.filesBelow(folder, /\.md$/)), ...listed])]);
}

/** A topic is on demand for the clients whose files list it. One that none lists is shown for all of them. */
function addTopics(loadings: readonly ClientLoading[], site: Site): void {
  const inUse = loadings.filter(({ files }) => files.length > 0);
  const indexesOf = ({ files }: Loading): SourceFile[] =>
    files.map(({ source }) => source).filter(({ text }) => text.includes('topics/'));
  const listedIn = (loading: Loading): string[] =>
    indexesOf(loading)
      .flatMap(({ realPath }) => readSlimmed(realPath, site.gitRoot ?? site.cwd)?.topics ?? [])
      .map(({ file }) => file);
  const indexes = inUse.map((loading) => ({ loading, sources: indexesOf(loading), listed: listedIn(loading) }));
  for (const topic of findTopics(
    site,
    indexes.flatMap(({ listed }) => listed),
  )) {
    const mention = `topics/${path.basename(topic.path)}`;
    const readers = indexes
      .filter(
        ({ sources, listed }) => listed.includes(topic.path) || sources.some(({ text }) => text.includes(mention)),
      )
      .map(({ loading }) => loading);
    for (const { files } of readers.length > 0 ? readers : inUse.length > 0 ? inUse : loadings) {
      const isLoaded = files.some(({ source }) => source.realPath === topic.realPath);
      if (!isLoaded) files.push(whole(topic, { load: 'on-demand', note: TOPIC_NOTE }));
    }
  }
}

export function surveyPlace(place: Place): Survey {
  const start = siteOf(place);
  const tree = walkTree(start);
  const site = { ...start, subfolders: tree.subfolders };
  const loadings = CLIENTS.map((client): ClientLoading => {
    const { files, skipped } = client.instructions.load(site);
    const notebooks = client.agents?.notebooks(site) ?? [];
    const loaded = notebooks.filter(({ definition }) => definition).map(({ file }) => file);
    return {
      client,
      files: loaded.length > 0 ? onceEach([...files, ...loaded]) : files,
      skipped,
      inventory: inventoryOf(site, client),
      notebooks,
    };
  });
  addTopics(loadings, site);
  return { site, tree, loadings, notebooks: loadings.flatMap(({ notebooks }) => notebooks) };
}
