import path from 'node:path';
import { isObject } from '../../base/values.js';
import type { Site, Standing } from '../client.js';
import { readDescribed } from '../described.js';
import { type Settings, stringsOf } from '../settings.js';
import { type Definition, entriesOf, firstOfEachName, type McpServer, serversIn } from '../standing-format.js';
import { borrows, configFolder, configsOf, ownFolders, searchedFolders } from './config.js';

const baseFolders = (site: Site): string[] => [...ownFolders(site), configFolder(site)];

const below = (bases: readonly string[], names: readonly string[]): string[] =>
  bases.flatMap((base) => names.map((name) => path.join(base, name)));

function skillsOf(site: Site): Definition[] {
  const shared = below(
    [...searchedFolders(site), site.home],
    ['.agents', ...(borrows(site, 'SKILLS') ? ['.claude'] : [])],
  );
  const files = [...below(baseFolders(site), ['skill', 'skills']), ...below(shared, ['skills'])].flatMap((folder) =>
    site.disk.filesBelow(folder, /^SKILL\.md$/),
  );
  return readDescribed(site, files).flatMap(({ path: file, name, description }) => {
    const fields = Object.entries({ name, description, location: file });
    const listing = ['  <skill>', ...fields.map(([tag, text]) => `    <${tag}>${text}</${tag}>`), '  </skill>'];
    return name ? [{ kind: 'skill', name, path: file, listing: listing.join('\n') }] : [];
  });
}

function agentsOf(site: Site): Definition[] {
  const files = below(baseFolders(site), ['agent', 'agents']).flatMap((folder) =>
    site.disk.filesBelow(folder, /\.md$/),
  );
  return readDescribed(site, files)
    .filter(({ fields }) => fields.mode !== 'primary' && fields.disable !== true)
    .map(({ path: file, name: given, description }) => {
      const name = given || path.basename(file, '.md');
      return { kind: 'agent', name, path: file, listing: `- ${name}: ${description}` };
    });
}

function serversOf(site: Site): McpServer[] {
  const merged = new Map<string, { file: string; entry: Settings }>();
  for (const { file, settings } of configsOf(site, /"mcp"/)) {
    for (const [name, entry] of entriesOf(settings.mcp))
      if (isObject(entry)) merged.set(name, { file, entry: { ...merged.get(name)?.entry, ...entry } });
  }
  const expand = (text: string): string => text.replace(/\{env:(\w+)\}/g, (_, name: string) => site.env[name] ?? '');
  return [...merged].flatMap(([name, { file, entry }]) => {
    const [command, ...args] = stringsOf(entry.command);
    const usual = { ...entry, command, args, env: entry.environment };
    return entry.enabled === false ? [] : serversIn({ [name]: usual }, { path: file }, expand);
  });
}

export const standing: Standing = {
  inventory: (site) => ({
    definitions: [skillsOf(site), agentsOf(site)].flatMap((kind) => firstOfEachName(kind)),
    servers: serversOf(site),
    hooks: [],
    plugins: [],
  }),
  fileFrame: ({ source }) => `Instructions from: ${source.path}\n`,
  serverText: (_site, { name: server }, { instructions, tools }) => ({
    instructions: instructions ? `  <server name="${server}">\n${instructions}\n  </server>` : '',
    tools: tools.map(({ name, description, inputSchema }) => {
      const parameters = { ...inputSchema, additionalProperties: false };
      return JSON.stringify({ type: 'function', function: { name: `${server}_${name}`, description, parameters } });
    }),
  }),
};
