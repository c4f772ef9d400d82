import path from 'node:path';
import { expandPath, foldersUpFrom } from '../../disk/paths.js';
import type { Site } from '../client.js';
import { readSettings, type Settings } from '../settings.js';
import { foldersFromRoot } from '../site.js';

export const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'] as const;

export function configFolder({ env, home }: Site): string {
  return path.join(env.XDG_CONFIG_HOME ? expandPath(env.XDG_CONFIG_HOME, env) : path.join(home, '.config'), 'opencode');
}

const isOn = (value = ''): boolean => /^(1|true)$/i.test(value);
const pathIn = ({ env, cwd }: Site, name: string): string[] => (env[name] ? [path.resolve(cwd, env[name])] : []);

/** The one that `OPENCODE_CONFIG_DIR` names, if any. */
export const customFolders = (site: Site): string[] => pathIn(site, 'OPENCODE_CONFIG_DIR');

export const skipsProject = ({ env }: Site): boolean => isOn(env.OPENCODE_DISABLE_PROJECT_CONFIG);

/** From the working folder up to the git root. Outside git, it does not stop. */
export const searchedFolders = (site: Site): string[] =>
  site.gitRoot ? foldersFromRoot(site).reverse() : foldersUpFrom(site.cwd);

export const projectFolders = (site: Site): string[] => (skipsProject(site) ? [] : searchedFolders(site));

/** Those that hold settings, skills and agents, beside its global one. */
export const ownFolders = (site: Site): string[] => [
  ...[...projectFolders(site), site.home].flatMap((folder) => site.disk.pathsIn(folder, ['.opencode'])),
  ...customFolders(site),
];

/** Whether it takes that from Claude Code's files too. */
export const borrows = ({ env }: Site, what: 'PROMPT' | 'SKILLS'): boolean =>
  !isOn(env.OPENCODE_DISABLE_CLAUDE_CODE) && !isOn(env[`OPENCODE_DISABLE_CLAUDE_CODE_${what}`]);

/** The user's settings, then the project's. A later one overrides an earlier one. */
export function configsOf(site: Site, wanted: RegExp): { file: string; settings: Settings; isGlobal: boolean }[] {
  const globals = ['config.json', ...CONFIG_NAMES].map((name) => path.join(configFolder(site), name));
  const others = [...projectFolders(site).reverse(), ...ownFolders(site)].flatMap((folder) =>
    site.disk.pathsIn(folder, CONFIG_NAMES),
  );
  return [...globals, ...pathIn(site, 'OPENCODE_CONFIG'), ...others].map((file) => ({
    file,
    settings: readSettings(site.disk, file, 'jsonc-with-commas', wanted),
    isGlobal: globals.includes(file),
  }));
}
