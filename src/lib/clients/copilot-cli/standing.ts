import path from 'node:path';
import { portablePath } from '../../disk/paths.js';
import { countTokens } from '../../text/tokens.js';
import type { Inventory, Site, Standing } from '../client.js';
import { readDescribed } from '../described.js';
import { lineField, splitFrontMatter } from '../front-matter.js';
import { readSettings, stringsOf } from '../settings.js';
import { foldersFromRoot } from '../site.js';
import { type Definition, expandVariables, firstOfEachName, type McpServer, serversIn } from '../standing-format.js';
import { configFolder, rulesOf } from './instructions.js';

/** Its words above the table of scoped rules. */
const RULE_HEADING_TOKENS = 92;
/** Skills past it are listed by name alone. */
const BUDGET_CHARACTERS = 15_000;

function skillsIn(site: Site, bases: readonly string[], location: string): Definition[] {
  const files = bases
    .map((base) => path.join(base, 'skills'))
    .flatMap((folder) => site.disk.entries(folder).map(({ name }) => path.join(folder, name, 'SKILL.md')));
  return readDescribed(site, files)
    .filter(({ fields }) => String(fields['disable-model-invocation']) !== 'true')
    .map(({ path: file, name: given, description }): Definition => {
      const name = given || path.basename(path.dirname(file));
      const fields = Object.entries({ name, description, location }).map(([tag, text]) => `  <${tag}>${text}</${tag}>`);
      return { kind: 'skill', name, path: file, listing: ['<skill>', ...fields, '</skill>'].join('\n') };
    })
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

const inProject = (site: Site, names: readonly string[]): string[] =>
  foldersFromRoot(site).flatMap((folder) => names.map((name) => path.join(folder, name)));

function skillsOf(site: Site): Definition[] {
  let room = BUDGET_CHARACTERS;
  return firstOfEachName([
    ...skillsIn(site, inProject(site, ['.github', '.agents', '.claude']), 'project'),
    ...skillsIn(site, [configFolder(site), path.join(site.home, '.agents')], 'user'),
  ]).map((skill) => {
    room -= skill.listing.length;
    return room < 0 ? { ...skill, listing: ` ${skill.name}`, lost: 'description' } : skill;
  });
}

function agentsOf(site: Site): Definition[] {
  const files = [configFolder(site), ...inProject(site, ['.github', '.claude'])].flatMap((base) =>
    site.disk.filesBelow(path.join(base, 'agents'), /\.md$/),
  );
  return firstOfEachName(
    readDescribed(site, files).map(({ path: file, name: given, description }): Definition => {
      const name = given || path.basename(file).replace(/(\.agent)?\.md$/, '');
      return { kind: 'agent', name, path: file, listing: `- **${name}**: ${description}` };
    }),
  );
}

function serversOf(site: Site): McpServer[] {
  const files = [...inProject(site, ['.mcp.json']).reverse(), path.join(configFolder(site), 'mcp-config.json')];
  return firstOfEachName(
    files.flatMap((file) => {
      const { mcpServers } = readSettings(site.disk, file, 'jsonc', /mcpServers/);
      return serversIn(mcpServers, { path: file }, (text) => expandVariables(text, site.env));
    }),
  );
}

/** Each scoped rule has a row in every request, although its text waits for a matching file. */
function ruleTableTokens(site: Site): number {
  const rows = rulesOf(site)
    .filter(({ load }) => load !== 'start')
    .map(({ source, globs }) => {
      const description = lineField(splitFrontMatter(source.text).frontMatter, 'description');
      return `| ${globs.join(', ')} | '${portablePath(site.gitRoot ?? site.cwd, source.path)}' | ${description} |`;
    });
  return rows.length > 0 ? RULE_HEADING_TOKENS + countTokens(rows.join('\n')) : 0;
}

export const standing: Standing = {
  inventory: (site): Inventory => ({
    definitions: [...skillsOf(site), ...agentsOf(site)],
    servers: serversOf(site),
    hooks: [],
    plugins: [],
  }),
  fileFrame({ source, note }) {
    if (note?.startsWith('imported'))
      return `<imported_custom_instruction source="${source.path}">\n</imported_custom_instruction>\n`;
    const isRule = /\.instructions\.md$|\.claude[\\/]rules/.test(source.path);
    return isRule ? '' : '<custom_instruction>\n</custom_instruction>\n';
  },
  sharedTokens: ruleTableTokens,
  serverText(_site, { name: server, entry }, { tools }) {
    const offered = stringsOf(entry.tools ?? '*');
    return {
      instructions: '',
      tools: tools
        .filter(({ name }) => offered.includes('*') || offered.includes(name))
        .map(({ name, description, inputSchema: parameters }) =>
          JSON.stringify({ type: 'function', function: { name: `${server}-${name}`, description, parameters } }),
        ),
    };
  },
};
