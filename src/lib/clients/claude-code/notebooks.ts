import path from 'node:path';
import type { LoadedFile, Site } from '../client.js';
import type { Definition } from './definitions.js';
import { cutMemory } from './memory.js';
import { configFolder } from './paths.js';

export interface Notebook {
  agent: string;
  /** What the agent's `memory:` field must say for this notebook to load. */
  memory: 'project' | 'local' | 'user';
  /** The agent's definition, if it says so. Without one, Claude Code never loads the notebook. */
  definition: string | undefined;
  file: LoadedFile;
}

export function findNotebooks(site: Site, definitions: readonly Definition[]): Notebook[] {
  const folders = [
    ['project', path.join(site.cwd, '.claude', 'agent-memory')],
    ['local', path.join(site.cwd, '.claude', 'agent-memory-local')],
    ['user', path.join(configFolder(site), 'agent-memory')],
  ] as const;

  return folders.flatMap(([memory, folder]) =>
    site.disk
      .readAll(site.disk.entries(folder).map(({ name }) => path.join(folder, name, 'MEMORY.md')))
      .flatMap((source): Notebook[] => {
        const agent = path.basename(path.dirname(source.path));
        const owner = definitions.find((it) => it.memory === memory && it.name.replaceAll(':', '-') === agent);
        // The user's folder also serves the agents of other projects.
        if (!owner && memory === 'user') return [];
        const { kept, cut } = cutMemory(source.text.trim());
        const file: LoadedFile = { source, load: 'on-demand', note: `for agent ${agent}`, sentText: () => kept, cut };
        return [{ agent, memory, definition: owner?.path, file }];
      }),
  );
}
