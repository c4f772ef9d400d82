// Skills, as Copilot CLI lists them in every request.
import path from 'node:path';
import type { Site, Standing } from '../client.js';
import { readDescribed } from '../described.js';
import { foldersFromRoot } from '../site.js';
import { type Definition, firstOfEachName } from '../standing-format.js';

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

export const standing: Standing = {
  inventory(site) {
    const below = (folder: string, names: string[]): string[] => names.map((name) => path.join(folder, name));
    const project = foldersFromRoot(site).flatMap((folder) => below(folder, ['.github', '.agents', '.claude']));
    const user = below(site.home, ['.copilot', '.agents']);
    let room = BUDGET_CHARACTERS;
    const definitions = firstOfEachName([...skillsIn(site, project, 'project'), ...skillsIn(site, user, 'user')]).map(
      (skill): Definition => {
        room -= skill.listing.length;
        return room < 0 ? { ...skill, listing: ` ${skill.name}`, lost: 'description' } : skill;
      },
    );
    return { definitions, servers: [], hooks: [], plugins: [] };
  },
};
