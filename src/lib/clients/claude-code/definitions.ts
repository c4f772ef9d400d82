// Skills, commands and agents, as Claude Code lists them in every request.
import path from 'node:path';
import { isObject, sum } from '../../base/values.js';
import { portablePath } from '../../disk/paths.js';
import type { Definition, Site } from '../client.js';
import { parseFields, splitFrontMatter } from '../front-matter.js';
import { readSettings, stringsOf, valueAt } from '../settings.js';
import { foldersFromRoot } from '../site.js';
import { configFolder } from './paths.js';
import { lastSetting, settingsLayers } from './switches.js';
import { windowTokens } from './window.js';

/** A folder that holds `skills`, `commands` and `agents`. A plugin's names start with its own. */
interface DefinitionFolder {
  folder: string;
  prefix: string;
}

const MAX_DESCRIPTION_CHARACTERS = 1536;
const MAX_FIRST_LINE_CHARACTERS = 100;
const LISTING_FRACTION = 0.01;
const CHARACTERS_PER_TOKEN = 3;
/** Claude Code's own skills are in the same list, and keep their descriptions. */
const BUILT_IN_CHARACTERS = 6316;

const textOf = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');

function cut(text: string, maxCharacters: number, mark: string): string {
  return text.length > maxCharacters ? text.slice(0, maxCharacters - mark.length) + mark : text;
}

function readPrompt(site: Site, kind: 'skill' | 'command', name: string, file: string): Definition[] {
  const source = site.disk.read(file);
  if (!source) return [];
  const { frontMatter, body } = splitFrontMatter(source.text);
  const fields = parseFields(frontMatter);
  if (String(fields['disable-model-invocation']) === 'true' || stringsOf(fields.paths).length > 0) return [];

  const firstLine = (body.trim().split('\n', 1)[0] ?? '').replace(/^#+\s+/, '');
  const description = textOf(fields.description) || cut(firstLine, MAX_FIRST_LINE_CHARACTERS, '...');
  const about = [description, textOf(fields.when_to_use)].filter(Boolean).join(' - ');
  const alias = kind === 'skill' ? textOf(fields.name) : '';
  const label = alias && alias !== name.split(':').at(-1) ? `${name} (${alias})` : name;
  return [{ kind, name, path: file, listing: `- ${label}: ${cut(about, MAX_DESCRIPTION_CHARACTERS, '…')}` }];
}

function promptsIn(site: Site, { folder, prefix }: DefinitionFolder): Definition[] {
  const [skills, commands] = [path.join(folder, 'skills'), path.join(folder, 'commands')];
  const commandName = (file: string): string => portablePath(commands, file).slice(0, -3).replaceAll('/', ':');
  return [
    ...site.disk
      .entries(skills)
      .flatMap(({ name }) => readPrompt(site, 'skill', prefix + name, path.join(skills, name, 'SKILL.md'))),
    ...site.disk
      .filesBelow(commands, /\.md$/)
      .flatMap((file) => readPrompt(site, 'command', prefix + commandName(file), file)),
  ];
}

function agentsIn(site: Site, { folder, prefix }: DefinitionFolder): Definition[] {
  return site.disk.readAll(site.disk.filesBelow(path.join(folder, 'agents'), /\.md$/)).flatMap((source) => {
    const fields = parseFields(splitFrontMatter(source.text).frontMatter);
    const [name, description] = [prefix + textOf(fields.name), textOf(fields.description)];
    if (name === prefix || !description) return [];
    const listing = `- ${name}: ${description} (Tools: ${stringsOf(fields.tools).join(', ') || 'All tools'})`;
    return [{ kind: 'agent', name, path: source.path, listing, memory: textOf(fields.memory) }];
  });
}

function enabledPlugins(site: Site): DefinitionFolder[] {
  const enabled: Record<string, unknown> = Object.assign(
    {},
    ...settingsLayers(site, /enabledPlugins/).map((layer) => layer.enabledPlugins),
  );
  const registry = path.join(configFolder(site), 'plugins', 'installed_plugins.json');
  const installed = readSettings(site.disk, registry, 'json', /installPath/);
  return Object.keys(enabled).flatMap((id) => {
    const folder = [valueAt(installed, 'plugins', id)].flat().find(isObject)?.installPath;
    return enabled[id] === true && typeof folder === 'string' ? [{ folder, prefix: `${id.split('@')[0]}:` }] : [];
  });
}

function firstOfEachName(definitions: readonly Definition[]): Definition[] {
  return [...new Map(definitions.toReversed().map((definition) => [definition.name, definition])).values()].reverse();
}

/** The list of skills and commands gets a share of the window, unless a variable names its size. */
function listingBudgetCharacters(site: Site): number {
  const layers = settingsLayers(site, /skillListingBudgetFraction|"(model|env)"/);
  const env = Object.assign({}, site.env, ...layers.map((layer) => layer.env));
  const model = textOf(env.ANTHROPIC_MODEL) || textOf(lastSetting(layers, 'model')) || 'default';
  const fraction = Number(lastSetting(layers, 'skillListingBudgetFraction')) || LISTING_FRACTION;
  return Number(env.SLASH_COMMAND_TOOL_CHAR_BUDGET) || windowTokens(model, env) * fraction * CHARACTERS_PER_TOKEN;
}

/** Every name is listed. Descriptions are added in order, each if it still fits. */
function withinBudget(prompts: readonly Definition[], budgetCharacters: number): Definition[] {
  const nameOnly = ({ name }: Definition): string => `- ${name}`;
  let room = budgetCharacters - BUILT_IN_CHARACTERS - sum(prompts, (prompt) => nameOnly(prompt).length + 1);
  return prompts.map((prompt) => {
    const needed = prompt.listing.length - nameOnly(prompt).length;
    if (needed > room) return { ...prompt, listing: nameOnly(prompt) };
    room -= needed;
    return prompt;
  });
}

export function readDefinitions(site: Site): Definition[] {
  const user: DefinitionFolder = { folder: configFolder(site), prefix: '' };
  const project = foldersFromRoot(site)
    .reverse()
    .map((folder) => ({ folder: path.join(folder, '.claude'), prefix: '' }));
  const plugins = enabledPlugins(site);
  // Of two with one name, the user's skill wins, but the project's agent.
  const prompts = firstOfEachName([user, ...project, ...plugins].flatMap((place) => promptsIn(site, place)));
  return [
    ...withinBudget(prompts, listingBudgetCharacters(site)),
    ...firstOfEachName([...project, user, ...plugins].flatMap((place) => agentsIn(site, place))),
  ];
}
