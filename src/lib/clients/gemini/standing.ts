import path from 'node:path';
import { statOrNothing } from '../../disk/files.js';
import type { Inventory, Site, Standing } from '../client.js';
import { readDescribed } from '../described.js';
import { wholeFiles } from '../rules.js';
import { readSettings, type Settings, stringsOf, valueAt } from '../settings.js';
import {
  type Definition,
  expandVariables,
  firstOfEachName,
  type McpServer,
  type ServerOffer,
  type ServerText,
  serversIn,
  sessionHooksIn,
  type Target,
} from '../standing-format.js';
import type { Switch } from '../switch.js';
import { type Extension, enabledExtensions, enablementFile, folderRule } from './extensions.js';
import { configFolder } from './paths.js';

/** Its rule on which instructions win, and the tags around them. */
const HEADING_TOKENS = { files: 90, servers: 18 };
/** It adds this parameter to every tool, with a description of about this length. */
const ADDED_PARAMETER = { wait_for_previous: { type: 'boolean', description: 'word '.repeat(46).trim() } };

interface Layer {
  file: string;
  settings: Settings;
}

const projectFolder = (site: Site): string => path.join(site.cwd, '.gemini');

const listIn = (layers: readonly Layer[], ...keys: string[]): string[] =>
  layers.flatMap(({ settings }) => stringsOf(valueAt(settings, ...keys)));

const settingIn = (layers: readonly Layer[], ...keys: string[]): unknown =>
  layers.map(({ settings }) => valueAt(settings, ...keys)).find((value) => value !== undefined);

function skillsIn(site: Site, base: string, plugin?: string): Definition[] {
  const folder = path.join(base, 'skills');
  const files = site.disk.entries(folder).map(({ name }) => path.join(folder, name, 'SKILL.md'));
  return readDescribed(site, files).flatMap(({ path: file, name, description }) => {
    const fields = Object.entries({ name, description, location: file });
    const listing = ['  <skill>', ...fields.map(([tag, text]) => `    <${tag}>${text}</${tag}>`), '  </skill>'];
    return name ? [{ kind: 'skill', name, path: file, plugin, listing: listing.join('\n') }] : [];
  });
}

function agentsIn(site: Site, base: string, plugin?: string): Definition[] {
  const folder = path.join(base, 'agents');
  const names = site.disk.entries(folder).flatMap(({ name }) => (/^[^_].*\.md$/.test(name) ? [name] : []));
  return readDescribed(
    site,
    names.map((name) => path.join(folder, name)),
  ).flatMap(({ path: file, name, description }) =>
    name ? [{ kind: 'agent', name, path: file, plugin, listing: `- ${name} -> ${description}` }] : [],
  );
}

function readDefinitions(site: Site, layers: readonly Layer[], extensions: readonly Extension[]): Definition[] {
  const [user, project] = [configFolder(site), projectFolder(site)];
  const bases = [project, user].flatMap((folder) => [path.join(folder, '..', '.agents'), folder]);
  const disabled = listIn(layers, 'skills', 'disabled').map((name) => name.toLowerCase());
  const skills = firstOfEachName([
    ...bases.flatMap((base) => skillsIn(site, base)),
    ...extensions.flatMap(({ folder, name }) => skillsIn(site, folder, name)),
  ]).filter(({ name }) => settingIn(layers, 'skills', 'enabled') !== false && !disabled.includes(name.toLowerCase()));

  // A project's agent waits until the user has acknowledged it.
  const acknowledged = readSettings(site.disk, path.join(user, 'acknowledgments', 'agents.json'), 'json', /\S/);
  const agents = firstOfEachName([
    ...agentsIn(site, project).filter(({ name }) => valueAt(acknowledged, site.cwd, name)),
    ...agentsIn(site, user),
    ...extensions.flatMap(({ folder, name }) => agentsIn(site, folder, name)),
  ]).filter(({ name }) => settingIn(layers, 'agents', 'overrides', name, 'enabled') !== false);
  return [...skills, ...agents];
}

function readServers(site: Site, layers: readonly Layer[], extensions: readonly Extension[]): McpServer[] {
  const expander =
    (extensionPath?: string) =>
    (text: string): string =>
      expandVariables(text.replace(/\$\{\/\}/g, path.sep).replace(/\$(\w+)/g, '$${$1}'), {
        ...site.env,
        extensionPath,
        workspacePath: site.cwd,
      });
  const [allowed, excluded] = [listIn(layers, 'mcp', 'allowed'), listIn(layers, 'mcp', 'excluded')];
  const switches = readSettings(site.disk, path.join(configFolder(site), 'mcp-server-enablement.json'), 'json', /\S/);
  return firstOfEachName([
    ...layers.flatMap(({ file, settings }) => serversIn(settings.mcpServers, { path: file }, expander())),
    ...extensions.flatMap(({ name, folder, file, manifest }) =>
      serversIn(manifest.mcpServers, { path: file, plugin: name }, expander(folder)),
    ),
  ])
    .filter(({ name }) => !excluded.includes(name) && (allowed.length === 0 || allowed.includes(name)))
    .filter(({ name }) => valueAt(switches, name.toLowerCase(), 'enabled') !== false);
}

function inventory(site: Site): Inventory {
  const layers = [...new Set([projectFolder(site), configFolder(site)])]
    .map((folder) => path.join(folder, 'settings.json'))
    .map((file) => ({ file, settings: readSettings(site.disk, file, 'jsonc', /\S/) }));
  const extensions = enabledExtensions(site);
  const hooks = [
    ...layers.flatMap(({ file, settings }) => sessionHooksIn(settings.hooks, { path: file })),
    ...extensions.flatMap(({ name, folder }) => {
      const file = path.join(folder, 'hooks', 'hooks.json');
      return sessionHooksIn(readSettings(site.disk, file, 'json', /SessionStart/).hooks, { path: file, plugin: name });
    }),
  ];
  const pluginFiles = extensions.flatMap(({ name, folder, manifest }) =>
    wholeFiles(site, folder, stringsOf(manifest.contextFileName ?? 'GEMINI.md')).map((it) => ({ ...it, plugin: name })),
  );
  return {
    definitions: readDefinitions(site, layers, extensions),
    servers: readServers(site, layers, extensions),
    hooks: settingIn(layers, 'hooksConfig', 'enabled') === false ? [] : hooks,
    plugins: extensions.map(({ name, folder, manifest }) => ({
      name,
      path: folder,
      actsUnasked:
        'excludeTools' in manifest ||
        pluginFiles.some(({ plugin }) => plugin === name) ||
        ['hooks', 'policies', 'commands'].some((part) => statOrNothing(path.join(folder, part))),
    })),
    otherFiles: pluginFiles,
  };
}

function serverText(_site: Site, { name: server, entry }: McpServer, { instructions, tools }: ServerOffer): ServerText {
  const isOffered = (tool: string): boolean =>
    !stringsOf(entry.excludeTools).includes(tool) && stringsOf(entry.includeTools ?? tool).includes(tool);
  const [start, end] = ['start', 'end'].map((side) => `---[${side} of server instructions]---`);
  const label = `The following are instructions provided by the tool server '${server}':`;
  return {
    instructions: instructions ? [label, start, instructions, end].join('\n') : '',
    tools: tools
      .filter(({ name }) => isOffered(name))
      .map(({ name, description, inputSchema }) => {
        const properties = { ...(valueAt(inputSchema, 'properties') as object), ...ADDED_PARAMETER };
        const parametersJsonSchema = { ...inputSchema, properties };
        return JSON.stringify({ name: `mcp_${server}_${name}`, description, parametersJsonSchema });
      }),
  };
}

function switchFor(site: Site, { kind, name }: Target): Switch | string {
  if (kind === 'plugin')
    return { file: enablementFile(site), keys: [name, 'overrides'], append: `!${folderRule(site)}*` };
  if (projectFolder(site) === configFolder(site)) return 'the settings here are those of every project';
  const file = path.join(projectFolder(site), 'settings.json');
  if (kind === 'agent') return { file, keys: ['agents', 'overrides', name, 'enabled'], set: false };
  return { file, keys: kind === 'mcp' ? ['mcp', 'excluded'] : ['skills', 'disabled'], append: name };
}

export const standing: Standing = {
  inventory,
  fileFrame({ source, note }) {
    const name = path.basename(source.path);
    return note?.startsWith('imported')
      ? `<!-- Imported from: ${name} -->\n<!-- End of import from: ${name} -->\n`
      : `--- Context from: ${source.path} ---\n--- End of Context from: ${source.path} ---\n`;
  },
  sharedTokens: (_site, { files, hasServerInstructions }) =>
    files.length > 0 ? HEADING_TOKENS.files : hasServerInstructions ? HEADING_TOKENS.servers : 0,
  serverText,
  recordsNoTools: true,
  switchFor,
};
