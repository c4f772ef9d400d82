import path from 'node:path';
import { isObject, sum } from '../../base/values.js';
import { statOrNothing } from '../../disk/files.js';
import { isInside } from '../../disk/paths.js';
import { countTokens } from '../../text/tokens.js';
import type { Carried, Inventory, Site, Standing } from '../client.js';
import { trimmed } from '../described.js';
import { readSettings, type Settings, valueAt } from '../settings.js';
import {
  type Definition,
  entriesOf,
  firstOfEachName,
  type McpServer,
  serversCalledBy,
  serversIn,
  sessionHooksIn,
  type Target,
} from '../standing-format.js';
import type { Switch } from '../switch.js';
import { configFolder, readProjectConfig, trustIn } from './config.js';
import { enabledPlugins, type InstalledPlugin } from './plugins.js';
import { readSkills } from './skills.js';

/** One agent of the user's brings the descriptions of Codex's own three into the request. */
const BUILT_IN_AGENTS_TOKENS = 435;
const MAX_INSTRUCTIONS_CHARACTERS = 250;

interface Layer {
  folder: string;
  file: string;
  settings: Settings;
}

function layerIn(site: Site, folder: string): Layer {
  const file = path.join(folder, 'config.toml');
  return { folder, file, settings: readSettings(site.disk, file, 'toml', /\S/) };
}

/** The user's, then those of the project's trusted folders. */
function readLayers(site: Site): { layers: Layer[]; folders: string[]; isTrusted: boolean } {
  const user = layerIn(site, configFolder(site));
  const { folders } = readProjectConfig(site);
  const trusted = folders.filter((folder) => trustIn(site, user.settings.projects, folders, folder) === 'trusted');
  const layers = [user, ...trusted.map((folder) => layerIn(site, path.join(folder, '.codex')))];
  return { layers, folders, isTrusted: trusted.includes(folders[0] ?? site.cwd) };
}

function agentsIn(site: Site, { folder, file, settings }: Layer): Definition[] {
  const inFiles = site.disk
    .filesBelow(path.join(folder, 'agents'), /\.toml$/)
    .map((own) => ({ path: own, fields: readSettings(site.disk, own, 'toml', /description/) }));
  const inline = entriesOf(settings.agents).map(([name, fields]) => ({
    path: file,
    fields: { name, description: valueAt(fields, 'description') },
  }));
  return [...inline, ...inFiles].flatMap(({ path: declaredIn, fields }) => {
    const [name, description] = [trimmed(fields.name), trimmed(fields.description)];
    const listing = `${name}: {\n${description}\n}`;
    return name && description ? [{ kind: 'agent', name, path: declaredIn, listing }] : [];
  });
}

/** A later layer changes single fields of a server. */
function readServers(site: Site, layers: readonly Layer[], plugins: readonly InstalledPlugin[]): McpServer[] {
  const merged = new Map<string, { file: string; entry: Settings }>();
  for (const { file, settings } of layers) {
    for (const [name, entry] of entriesOf(settings.mcp_servers)) {
      const earlier = merged.get(name);
      if (isObject(entry)) merged.set(name, { file: earlier?.file ?? file, entry: { ...earlier?.entry, ...entry } });
    }
  }
  const own = [...merged].flatMap(([name, { file, entry }]) => {
    const token = site.env[String(entry.bearer_token_env_var)];
    const headers = { ...(entry.http_headers as object), ...(token && { Authorization: `Bearer ${token}` }) };
    return serversIn({ [name]: { ...entry, headers } }, { path: file });
  });
  const brought = plugins.flatMap(({ id, folder }) => {
    const file = path.join(folder, '.mcp.json');
    return serversIn(readSettings(site.disk, file, 'json', /\S/).mcpServers, { path: file, plugin: id });
  });
  return firstOfEachName([...own, ...brought]).filter(({ entry }) => entry.enabled !== false);
}

function inventory(site: Site): Inventory {
  const { layers, folders } = readLayers(site);
  const settings = layers.map((layer) => layer.settings);
  const plugins = enabledPlugins(site, settings);
  const hookTables = layers.flatMap(({ folder, file, settings: { hooks: inline } }) => {
    const own = path.join(folder, 'hooks.json');
    return [
      { file: own, table: readSettings(site.disk, own, 'json', /hooks/).hooks },
      { file, table: inline },
    ];
  });
  return {
    definitions: [
      ...readSkills(site, folders, settings, plugins),
      ...firstOfEachName(layers.toReversed().flatMap((layer) => agentsIn(site, layer))),
    ],
    servers: readServers(site, layers, plugins),
    hooks: hookTables.flatMap(({ file, table }) => sessionHooksIn(table, { path: file })),
    reliedOn: hookTables.flatMap(({ table }) => serversCalledBy(table)),
    plugins: plugins.map(({ id, folder, manifest }) => ({
      name: id,
      path: folder,
      actsUnasked: 'hooks' in manifest || 'apps' in manifest || !!statOrNothing(path.join(folder, 'hooks')),
    })),
  };
}

function sharedTokens(site: Site, { files, definitions }: Carried): number {
  const roots = new Set(definitions.flatMap((definition) => ('root' in definition ? [definition.root] : [])));
  const frame = `# AGENTS.md instructions for ${site.cwd}\n\n<INSTRUCTIONS>\n</INSTRUCTIONS>`;
  return (
    (files.length > 0 ? countTokens(frame) : 0) +
    sum(roots, (root) => countTokens(`- \`r1\` = \`${root}\`\n`)) +
    (definitions.some(({ kind }) => kind === 'agent') ? BUILT_IN_AGENTS_TOKENS : 0)
  );
}

function switchFor(site: Site, { kind, name, path: declaredIn, plugin }: Target): Switch | string {
  const { layers, folders, isTrusted } = readLayers(site);
  const root = folders[0] ?? site.cwd;
  if (plugin) return `it can only go with the whole of ${plugin}`;
  if (kind === 'agent') return 'Codex has no switch for an agent';
  if (kind === 'skill') {
    const file = path.join(configFolder(site), 'config.toml');
    const isOwn = folders.some((it) => ['.codex', '.agents'].some((own) => isInside(path.join(it, own), declaredIn)));
    if (!isOwn || root === site.home) return 'Codex can only switch it off in every project';
    return { file, keys: ['skills', 'config'], append: { path: declaredIn, enabled: false } };
  }
  if (root === site.home) return 'the settings here are those of every project';
  if (!isTrusted) return "Codex reads a project's settings only once you trust the project";
  const file = path.join(root, '.codex', 'config.toml');
  if (kind === 'plugin') return { file, keys: ['plugins', name, 'enabled'], set: false };
  // Without a command or URL of its own, the table would stop Codex from starting once the user removes the server.
  const { entry = {} } = readServers(site, layers, []).find((server) => server.name === name) ?? {};
  // The rest of a URL may hold a key, and this file may be committed one day.
  const host = String(entry.url).replace(/^(\w+:\/\/)(?:[^/?#]*@)?([^/?#]*).*/s, '$1$2');
  const beside: Record<string, string> = entry.command ? { command: String(entry.command) } : { url: host };
  return { file, keys: ['mcp_servers', name, 'enabled'], set: false, beside };
}

export const standing: Standing = {
  inventory,
  fileFrame: () => '\n\n',
  sharedTokens,
  // Its tools are deferred, names and all.
  serverText(_site, { name }, { instructions = '' }) {
    const about = instructions.trim().split('\n', 1)[0]?.slice(0, MAX_INSTRUCTIONS_CHARACTERS);
    return { instructions: `- mcp__${name.replace(/\W/g, '_')}${about ? `: ${about}` : ''}`, tools: [] };
  },
  recordsListsOf: ['skill', 'mcp'],
  switchFor,
};
