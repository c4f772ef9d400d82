// Skills, as Codex lists them in every request.
import path from 'node:path';
import { firstOfEach, sum } from '../../base/values.js';
import { realPath } from '../../disk/files.js';
import { portablePath } from '../../disk/paths.js';
import type { Site } from '../client.js';
import { readDescribed } from '../described.js';
import { parseFields } from '../front-matter.js';
import { type Settings, valueAt } from '../settings.js';
import type { Definition } from '../standing-format.js';
import { configFolder } from './config.js';
import type { InstalledPlugin } from './plugins.js';

/** A folder that the list names once, so that its skills' paths are short. */
interface Root {
  folder: string;
  plugin?: InstalledPlugin;
}

interface Skill extends Omit<Definition, 'listing'> {
  description: string;
  root: string;
  shortPath: string;
}

/** 2% of a window of 272,000 tokens, less Codex's own skills and the table of roots. */
const BUDGET_TOKENS = 5440 - 70;
const BUILT_IN_SKILLS = 4;
const BYTES_PER_TOKEN = 4;
const MAX_DESCRIPTION_CHARACTERS = 1024;

function isImplicit(site: Site, file: string): boolean {
  const policy = parseFields(site.disk.read(path.join(file, '..', 'agents', 'openai.yaml'))?.text ?? '');
  return valueAt(policy, 'policy', 'allow_implicit_invocation') !== false;
}

function skillsIn(site: Site, { folder, plugin }: Root): Skill[] {
  const root = plugin?.marketplaceFolder ?? folder;
  const files = site.disk
    .filesBelow(folder, /^SKILL\.md$/)
    .filter((file) => !/(^|\/)\./.test(portablePath(folder, file)) && isImplicit(site, file));
  return readDescribed(site, files).map(({ path: file, name, description }) => ({
    kind: 'skill',
    name: (plugin ? `${plugin.name}:` : '') + (name || path.basename(path.dirname(file))),
    path: file,
    plugin: plugin?.id,
    description: description.replace(/\s+/g, ' ').slice(0, MAX_DESCRIPTION_CHARACTERS),
    root,
    shortPath: `r1/${portablePath(root, file)}`,
  }));
}

function entryOf({ name, description, shortPath }: Skill, characters: number): string {
  return [`- ${name}:`, description.slice(0, characters), `(file: ${shortPath})`].filter(Boolean).join(' ');
}

const costOf = (entry: string): number => Math.ceil((Buffer.byteLength(entry) + 1) / BYTES_PER_TOKEN);

/** All descriptions are cut to one length until the list fits. If it still does not, its last skills are left out. */
function withinBudget(skills: readonly Skill[], describes: boolean): (Definition & { root: string })[] {
  const fits = (characters: number): boolean =>
    sum(skills, (skill) => costOf(entryOf(skill, characters))) + (BUILT_IN_SKILLS * characters) / BYTES_PER_TOKEN <=
    BUDGET_TOKENS;
  let characters = describes ? MAX_DESCRIPTION_CHARACTERS : 0;
  while (characters > 0 && !fits(characters)) characters -= 1;

  let room = BUDGET_TOKENS;
  return skills.map((skill) => {
    const listing = entryOf(skill, characters);
    room -= costOf(listing);
    if (room < 0) return { ...skill, listing: '', lost: 'entry' };
    if (!describes || skill.description.length <= characters) return { ...skill, listing };
    return { ...skill, listing, lost: characters > 0 ? 'end of description' : 'description' };
  });
}

/** @param layers the user's settings, then the project's. Only the user's can switch a skill off. */
export function readSkills(
  site: Site,
  folders: readonly string[],
  layers: readonly Settings[],
  plugins: readonly InstalledPlugin[],
): (Definition & { root: string })[] {
  const setting = (...keys: string[]): unknown =>
    layers.map((layer) => valueAt(layer, ...keys)).findLast((value) => value !== undefined);
  if (setting('skills', 'include_instructions') === false) return [];
  const rules = [valueAt(layers[0], 'skills', 'config')].flat();
  const isOn = ({ name, path: file }: Skill): boolean => {
    const isAbout = (rule: unknown): boolean =>
      valueAt(rule, 'name') === name || realPath(String(valueAt(rule, 'path'))) === realPath(file);
    return valueAt(rules.findLast(isAbout), 'enabled') !== false;
  };
  const skillsBelow = (bases: string[]): Root[] => bases.map((base) => ({ folder: path.join(base, 'skills') }));
  const scopes = [
    skillsBelow(folders.flatMap((folder) => [path.join(folder, '.codex'), path.join(folder, '.agents')])),
    [
      ...skillsBelow([configFolder(site), path.join(site.home, '.agents')]),
      ...plugins.map((plugin) => ({ folder: path.join(plugin.folder, 'skills'), plugin })),
    ],
  ];
  const found = scopes
    .flatMap((roots) => roots.flatMap((root) => skillsIn(site, root)).sort((a, b) => (a.name < b.name ? -1 : 1)))
    .filter(isOn);
  const skills = firstOfEach(found, (skill) => realPath(skill.path));
  return withinBudget(skills, setting('features', 'omit_skill_descriptions') === false);
}
