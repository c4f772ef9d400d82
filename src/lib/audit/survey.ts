// Gathers what every client loads in one place, before anything is counted.
import path from 'node:path';
import type { Client, Definition, LoadedFile, Loading, Notebook, Place, Site } from '../clients/client.js';
import type { SourceFile } from '../clients/disk.js';
import { CLIENTS } from '../clients/registry.js';
import { onceEach, whole } from '../clients/rules.js';
import { siteOf } from '../clients/site.js';
import { SHELVES, topicsFolder } from '../topics/record.js';
import { type Tree, walkTree } from './tree.js';

export interface ClientLoading extends Loading {
  client: Client;
  definitions: Definition[];
  notebooks: Notebook[];
}

export interface Survey {
  site: Site;
  tree: Tree;
  loadings: ClientLoading[];
  notebooks: Notebook[];
}

export const TOPIC_NOTE = 'topic moved out by slim';

function findTopics({ disk, gitRoot, cwd }: Site): SourceFile[] {
  const folders = [...new Set([gitRoot ?? cwd, cwd])].flatMap((root) =>
    Object.values(SHELVES).map((shelf) => path.join(root, topicsFolder(shelf))),
  );
  return disk.readAll(folders.flatMap((folder) => disk.filesBelow(folder, /\.md$/)));
}

/** A topic is on demand for the clients whose files name it. One that none names is still there for recall. */
function addTopics(loadings: readonly ClientLoading[], topics: readonly SourceFile[]): void {
  const inUse = loadings.filter(({ files }) => files.length > 0);
  const indexesOf = ({ files }: Loading): LoadedFile[] => files.filter(({ source }) => source.text.includes('topics/'));
  const indexes = new Map(inUse.map((loading) => [loading, indexesOf(loading)]));
  for (const topic of topics) {
    const mention = `topics/${path.basename(topic.path)}`;
    const readers = inUse.filter((loading) =>
      indexes.get(loading)?.some(({ source }) => source.text.includes(mention)),
    );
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
    const definitions = client.agents?.definitions(site) ?? [];
    const notebooks = client.agents?.notebooks(site, definitions) ?? [];
    const loaded = notebooks.filter(({ definition }) => definition).map(({ file }) => file);
    return {
      client,
      files: loaded.length > 0 ? onceEach([...files, ...loaded]) : files,
      skipped,
      definitions,
      notebooks,
    };
  });
  addTopics(loadings, findTopics(site));
  return { site, tree, loadings, notebooks: loadings.flatMap(({ notebooks }) => notebooks) };
}
