// Skills, commands and agents, as Claude Code lists them in every request.
import path from 'node:path';
import { sum } from '../../base/values.js';
import { portablePath } from '../../disk/paths.js';
import type { Site } from '../client.js';
import { readDescribed, trimmed } from '../described.js';
import { parseFields, splitFrontMatter } from '../front-matter.js';
import { stringsOf } from '../settings.js';
import { foldersFromRoot } from '../site.js';
import { type Definition, firstOfEachName } from '../standing-format.js';
import { configFolder } from './paths.js';
import { enabledPlugins, type InstalledPlugin } from './plugins.js';
import { lastSetting, sessionEnvironment, settingsLayers } from './switches.js';
import { windowTokens } from './window.js';

/** A folder that holds `skills`, `commands` and `agents`. */
interface DefinitionFolder {
  folder: string;
  plugin?: InstalledPlugin;
}

/** `memory` is the place of its notebook: `project`, `user` or `local`. It starts with its `skills` loaded. */
type Agent = Definition & { memory: string; skills: string[] };

const MAX_DESCRIPTION_CHARACTERS = 1536;
const MAX_FIRST_LINE_CHARACTERS = 100;
const LISTING_FRACTION = 0.01;
const CHARACTERS_PER_TOKEN = 3;
/** Claude Code's own skills are in the same list, and keep their descriptions. */
const BUILT_IN_CHARACTERS = 6316;

/** A plugin's names start with its own. */
const prefixOf = ({ plugin }: DefinitionFolder): string => (plugin ? `${plugin.name}:` : '');

const nameOnly = ({ name }: Definition): string => `- ${name}`;

function cut(text: string, maxCharacters: number, mark: string): string {
  return text.length > maxCharacters ? text.slice(0, maxCharacters - mark.length) + mark : text;
}

function readPrompt(site: Site, kind: 'skill' | 'command', name: string, file: string): Definition[] {
  const source = site.disk.read(file);
  if (!source) return [];
  const { frontMatter, body } = splitFrontMatter(source.text);
  const fields = parseFields(frontMatter);
  const isScoped = stringsOf(fields.paths).some((glob) => glob !== '**');
  if (isScoped || /^(true|yes)$/i.test(String(fields['disable-model-invocation']))) return [];

  const firstLine = (body.trim().split('\n', 1)[0] ?? '').replace(/^#+\s+/, '');
  const description = trimmed(fields.description) || cut(firstLine, MAX_FIRST_LINE_CHARACTERS, '...');
  const about = [description, trimmed(fields.when_to_use)].filter(Boolean).join(' - ');
  const alias = kind === 'skill' ? trimmed(fields.name) : '';
  const label = alias && alias !== name.split(':').at(-1) ? `${name} (${alias})` : name;
  const escaped = cut(about, MAX_DESCRIPTION_CHARACTERS, '…').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return [{ kind, name, path: file, listing: `- ${label}: ${escaped}` }];
}

function promptFilesIn(
  site: Site,
  place: DefinitionFolder,
): { kind: 'skill' | 'command'; name: string; file: string }[] {
  const { folder, plugin } = place;
  const [prefix, commands] = [prefixOf(place), path.join(folder, 'commands')];
  const commandName = (file: string): string => portablePath(commands, file).slice(0, -3).replaceAll('/', ':');
  // A manifest may name more folders, each of one skill or of several.
  const skills = ['skills', ...stringsOf(plugin?.manifest.skills)]
    .map((name) => path.join(folder, name))
    .flatMap((parent) => [
      ...(plugin ? [parent] : []),
      ...site.disk.entries(parent).map(({ name }) => path.join(parent, name)),
    ]);
  return [
    ...skills.map((it) => ({
      kind: 'skill' as const,
      name: prefix + path.basename(it),
      file: path.join(it, 'SKILL.md'),
    })),
    ...site.disk
      .filesBelow(commands, /\.md$/)
      .map((file) => ({ kind: 'command' as const, name: prefix + commandName(file), file })),
  ];
}

function promptsIn(site: Site, place: DefinitionFolder): Definition[] {
  return promptFilesIn(site, place)
    .flatMap(({ kind, name, file }) => readPrompt(site, kind, name, file))
    .map((prompt) => ({ ...prompt, plugin: place.plugin?.id }));
}

function agentsIn(site: Site, place: DefinitionFolder): Agent[] {
  return readDescribed(site, site.disk.filesBelow(path.join(place.folder, 'agents'), /\.md$/))
    .filter(({ name }) => name !== '')
    .map(({ path: file, name: own, description, fields }) => {
      const name = prefixOf(place) + own;
      const listing = `- ${name}: ${description} (Tools: ${stringsOf(fields.tools).join(', ') || 'All tools'})`;
      const skills = stringsOf(fields.skills).flatMap((list) => list.match(/[^\s,[\]"']+/g) ?? []);
      return {
        kind: 'agent',
        name,
        path: file,
        plugin: place.plugin?.id,
        listing,
        memory: trimmed(fields.memory),
        skills,
      };
    });
}

/** The list of skills and commands gets a share of the window, unless a variable names its size. */
function listingBudgetCharacters(site: Site): number {
  const layers = settingsLayers(site, /skillListingBudgetFraction|"model"/);
  const env = sessionEnvironment(site);
  const model = trimmed(env.ANTHROPIC_MODEL) || trimmed(lastSetting(layers, 'model')) || 'default';
  const fraction = Number(lastSetting(layers, 'skillListingBudgetFraction')) || LISTING_FRACTION;
  return Number(env.SLASH_COMMAND_TOOL_CHAR_BUDGET) || windowTokens(model, env) * fraction * CHARACTERS_PER_TOKEN;
}

/** Every name is listed. Descriptions are added in order, each if it still fits. */
function withinBudget(prompts: readonly Definition[], budgetCharacters: number): Definition[] {
  let room = budgetCharacters - BUILT_IN_CHARACTERS - sum(prompts, (prompt) => nameOnly(prompt).length + 1);
  return prompts.map((prompt) => {
    const needed = prompt.listing.length - nameOnly(prompt).length;
    if (needed > Math.max(room, 0)) return { ...prompt, listing: nameOnly(prompt), lost: 'description' };
    room -= needed;
    return prompt;
  });
}

function foldersOf(site: Site): Record<'user' | 'project' | 'plugins', DefinitionFolder[]> {
  return {
    user: [{ folder: configFolder(site) }],
    project: foldersFromRoot(site)
      .reverse()
      .map((folder) => ({ folder: path.join(folder, '.claude') })),
    plugins: enabledPlugins(site).map((plugin) => ({ folder: plugin.folder, plugin })),
  };
}

/** Skills and commands. Of two with one name, the user's wins. */
export function readPrompts(site: Site): Definition[] {
  const { user, project, plugins } = foldersOf(site);
  const layers = settingsLayers(site, /skillOverrides/);
  const all = firstOfEachName([...user, ...project, ...plugins].flatMap((place) => promptsIn(site, place)));
  const listed = all.flatMap((prompt) => {
    const override = prompt.plugin ? undefined : lastSetting(layers, 'skillOverrides', prompt.name);
    if (override === 'off' || override === 'user-invocable-only') return [];
    return [override === 'name-only' ? { ...prompt, listing: nameOnly(prompt) } : prompt];
  });
  return withinBudget(listed, listingBudgetCharacters(site));
}

export function promptFiles(site: Site): string[] {
  return Object.values(foldersOf(site))
    .flat()
    .flatMap((place) => promptFilesIn(site, place).map(({ file }) => file));
}

/** Of two with one name, the project's wins. */
export function readAgents(site: Site): Agent[] {
  const { user, project, plugins } = foldersOf(site);
  return firstOfEachName([...project, ...user, ...plugins].flatMap((place) => agentsIn(site, place)));
}
