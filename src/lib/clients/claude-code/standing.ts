import path from 'node:path';
import { isObject } from '../../base/values.js';
import { statOrNothing } from '../../disk/files.js';
import type { Inventory, Site, Standing } from '../client.js';
import { readSettings, stringsOf, valueAt } from '../settings.js';
import {
  type Declared,
  entriesOf,
  firstOfEachName,
  type Plugin,
  serversCalledBy,
  sessionHooksIn,
  type Target,
} from '../standing-format.js';
import type { Switch } from '../switch.js';
import { promptFiles, readAgents, readPrompts } from './definitions.js';
import { AUTO_MEMORY_NOTE } from './memory.js';
import { chosenOutputStyle } from './output-style.js';
import { projectRoot } from './paths.js';
import { enabledPlugins, type InstalledPlugin, manifestFile } from './plugins.js';
import { readServers, serverText } from './servers.js';
import { lastSetting, settingsFiles, settingsLayers } from './switches.js';

/** Its words before the instruction files, around auto-memory, and before the servers' instructions. */
const HEADING_TOKENS = { files: 45, memory: 35, servers: 21 };
/** What a plugin can bring that works without being called. */
const UNASKED_FILES = ['.lsp.json', 'settings.json', 'output-styles', 'monitors', 'bin'];
const UNASKED_FIELDS = ['hooks', 'lspServers', 'outputStyles', 'monitors'];

function hookTables(site: Site, { folder, manifest }: InstalledPlugin): { table: unknown; file: string }[] {
  const inFiles = ['hooks/hooks.json', ...stringsOf(manifest.hooks)]
    .map((name) => path.join(folder, name))
    .map((file) => ({ table: readSettings(site.disk, file, 'json', /hooks/).hooks, file }));
  const inline = valueAt(manifest.hooks, 'hooks') ?? manifest.hooks;
  return [...inFiles, { table: inline, file: manifestFile(folder) }].filter(({ table }) => isObject(table));
}

function readHooks(site: Site, plugins: readonly InstalledPlugin[]): Declared[] {
  if (lastSetting(settingsLayers(site, /disableAllHooks/), 'disableAllHooks') === true) return [];
  const own = settingsFiles(site).flatMap((file) =>
    sessionHooksIn(readSettings(site.disk, file, 'json', /SessionStart/).hooks, { path: file }),
  );
  const ofPlugin = (plugin: InstalledPlugin): Declared[] =>
    hookTables(site, plugin).flatMap(({ table, file }) => sessionHooksIn(table, { path: file, plugin: plugin.id }));
  return [own, ...plugins.map(ofPlugin)].flatMap(firstOfEachName);
}

function describePlugin(site: Site, plugin: InstalledPlugin): Plugin {
  const { id, folder, manifest } = plugin;
  const actsUnasked =
    hookTables(site, plugin).some(({ table }) => entriesOf(table).length > 0) ||
    UNASKED_FIELDS.some((field) => field in manifest) ||
    UNASKED_FILES.some((name) => statOrNothing(path.join(folder, name)));
  return { name: id, path: folder, actsUnasked };
}

function inventory(site: Site): Inventory {
  const plugins = enabledPlugins(site);
  const denied = settingsLayers(site, /"deny"/).flatMap((layer) => stringsOf(valueAt(layer, 'permissions', 'deny')));
  const agents = readAgents(site).filter(
    ({ name }) => !['Agent', 'Task'].some((it) => denied.includes(`${it}(${name})`)),
  );
  return {
    definitions: [...readPrompts(site), ...agents],
    servers: readServers(site, plugins),
    hooks: readHooks(site, plugins),
    plugins: plugins.map((plugin) => describePlugin(site, plugin)),
    otherFiles: chosenOutputStyle(site),
    promptFiles: () => promptFiles(site),
    reliedOn: [
      ...agents.flatMap(({ skills }) => skills),
      ...settingsLayers(site, /"(agent|server)"/).flatMap(({ agent, hooks }) => [
        ...stringsOf(agent),
        ...serversCalledBy(hooks),
      ]),
      ...plugins.flatMap((plugin) => hookTables(site, plugin)).flatMap(({ table }) => serversCalledBy(table)),
    ],
  };
}

function switchFor(site: Site, { kind, name, plugin }: Target): Switch | string {
  const file = path.join(projectRoot(site), '.claude', 'settings.local.json');
  if (kind === 'plugin') return { file, keys: ['enabledPlugins', name], set: false };
  if (kind === 'agent') return { file, keys: ['permissions', 'deny'], append: `Agent(${name})` };
  if (plugin) return `it can only go with the whole of ${plugin}`;
  if (kind === 'mcp') return { file, keys: ['deniedMcpServers'], append: { serverName: name } };
  // The user can still type its name.
  return { file, keys: ['skillOverrides', name], set: 'user-invocable-only' };
}

export const standing: Standing = {
  inventory,
  fileFrame: ({ source }) => `Contents of ${source.path} (project instructions, checked into the codebase):\n\n`,
  sharedTokens: (_site, { files, hasServerInstructions }) =>
    (files.some(({ note }) => note !== AUTO_MEMORY_NOTE) ? HEADING_TOKENS.files : 0) +
    (files.some(({ note }) => note === AUTO_MEMORY_NOTE) ? HEADING_TOKENS.memory : 0) +
    (hasServerInstructions ? HEADING_TOKENS.servers : 0),
  serverText,
  recordsListsOf: ['skill', 'agent', 'mcp'],
  switchFor,
};
