import path from 'node:path';
import { expandPath, foldersUpFrom } from '../../disk/paths.js';
import type { Site } from '../client.js';
import { readSettings, type Settings } from '../settings.js';
import { foldersFromRoot } from '../site.js';

export const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'] as const;

export function configFolder({ env, home }: Site): string {
  return path.join(env.XDG_CONFIG_HOME ? expandPath(env.XDG_CONFIG_HOME, env) : path.join(home, '.config'), 'opencode');
}

/** From the working folder up to the git root. Outside git, it does not stop. */
export const searchedFolders = (site: Site): string[] =>
  site.gitRoot ? foldersFromRoot(site).reverse() : foldersUpFrom(site.cwd);

/** Whether it takes that from Claude Code's files too. */
export const borrows = ({ env }: Site, what: 'PROMPT' | 'SKILLS'): boolean =>
  ![env.OPENCODE_DISABLE_CLAUDE_CODE, env[`OPENCODE_DISABLE_CLAUDE_CODE_${what}`]].some((it) =>
    /^(1|true)$/i.test(it ?? ''),
  );

/** The user's settings, then the project's. A later one overrides an earlier one. */
export function configsOf(site: Site, wanted: RegExp): { file: string; settings: Settings }[] {
  const project = searchedFolders(site).reverse();
  return [configFolder(site), ...project, ...project.map((folder) => path.join(folder, '.opencode'))]
    .flatMap((folder) => CONFIG_NAMES.map((name) => path.join(folder, name)))
    .map((file) => ({ file, settings: readSettings(site.disk, file, 'jsonc-with-commas', wanted) }));
}
