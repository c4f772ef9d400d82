// Claude Code's MCP servers, and what it sends of each.
import path from 'node:path';
import { foldersUpFrom } from '../../disk/paths.js';
import type { Site } from '../client.js';
import { readSettings, stringsOf, valueAt } from '../settings.js';
import {
  expandVariables,
  firstOfEachName,
  type McpServer,
  type ServerOffer,
  type ServerText,
  serversIn,
} from '../standing-format.js';
import { stateFile } from './paths.js';
import { type InstalledPlugin, manifestFile } from './plugins.js';
import { defersSchemas, readState, sessionEnvironment, settingsLayers } from './switches.js';

const MAX_TEXT_CHARACTERS = 4096;

function pluginServers(site: Site, { id, name, folder, manifest }: InstalledPlugin): McpServer[] {
  const expand = (text: string): string => expandVariables(text, { ...site.env, CLAUDE_PLUGIN_ROOT: folder });
  const inFiles = ['.mcp.json', ...stringsOf(manifest.mcpServers)].flatMap((file) => {
    const origin = { path: path.join(folder, file), plugin: id };
    const settings = origin.path.endsWith('.json') ? readSettings(site.disk, origin.path, 'json', /\S/) : {};
    return serversIn(settings.mcpServers ?? settings, origin, expand);
  });
  return [...serversIn(manifest.mcpServers, { path: manifestFile(folder), plugin: id }, expand), ...inFiles].map(
    (server) => ({ ...server, name: `plugin:${name}:${server.name}` }),
  );
}

export function readServers(site: Site, plugins: readonly InstalledPlugin[]): McpServer[] {
  const { user, project } = readState(site);
  const layers = settingsLayers(site, /disabledMcpjsonServers|deniedMcpServers/);
  const expand = (text: string): string => expandVariables(text, site.env);
  const own = (settings: unknown): McpServer[] =>
    serversIn(valueAt(settings, 'mcpServers'), { path: stateFile(site) }, expand);

  const refused = [project, ...layers].flatMap((layer) => stringsOf(valueAt(layer, 'disabledMcpjsonServers')));
  const shared = foldersUpFrom(site.cwd)
    .map((folder) => path.join(folder, '.mcp.json'))
    .flatMap((file) => serversIn(readSettings(site.disk, file, 'json', /\S/).mcpServers, { path: file }, expand))
    .filter(({ name }) => !refused.includes(name));
  const off = [
    ...stringsOf(valueAt(project, 'disabledMcpServers')),
    ...layers.flatMap((layer) => layer.deniedMcpServers).map((denied) => valueAt(denied, 'serverName')),
  ];
  const all = [...own(project), ...shared, ...own(user), ...plugins.flatMap((it) => pluginServers(site, it))];
  return firstOfEachName(all).filter(({ name }) => !off.includes(name));
}

export function serverText(site: Site, server: McpServer, { instructions, tools }: ServerOffer): ServerText {
  const cut = (text = ''): string =>
    text.length > MAX_TEXT_CHARACTERS ? `${text.slice(0, MAX_TEXT_CHARACTERS)}… [truncated]` : text;
  const defers = defersSchemas(sessionEnvironment(site)) && server.entry.alwaysLoad !== true;
  return {
    instructions: instructions ? `## ${server.name}\n${cut(instructions)}` : '',
    tools: tools.map(({ name: tool, description, inputSchema, _meta }) => {
      const name = `mcp__${server.name}__${tool}`.replace(/[^\w-]/g, '_');
      if (defers && _meta?.['anthropic/alwaysLoad'] !== true) return name;
      return JSON.stringify({ name, description: cut(description), input_schema: inputSchema });
    }),
  };
}
