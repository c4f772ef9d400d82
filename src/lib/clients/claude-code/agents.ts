import path from 'node:path';
import type { Agents, LoadedFile, Notebook, Site } from '../client.js';
import { readAgents } from './definitions.js';
import { cutMemory } from './memory.js';
import { configFolder } from './paths.js';
import { readSwitches } from './switches.js';

const NOTEBOOKS = '.claude/agent-memory';

function findNotebooks(site: Site): Notebook[] {
  const definitions = readAgents(site);
  const folders = [
    ['project', path.join(site.cwd, NOTEBOOKS)],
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

export const agents: Agents = {
  bare: ['Explore', 'Plan'],
  notebooksFolder: NOTEBOOKS,
  notebooks: findNotebooks,
  notebookFolderName(site, isAgent) {
    const definition = readAgents(site).find(({ name, memory }) => memory === 'project' && isAgent(name));
    return definition && readSwitches(site).memoryFolder ? definition.name.replace(/[^\w-]/g, '-') : undefined;
  },
};
