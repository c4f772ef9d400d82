import path from 'node:path';
import { statOrNothing } from '../../disk/files.js';
import { expandPath, foldersUpFrom } from '../../disk/paths.js';
import type { Site } from '../client.js';
import { readSettings, type Settings, stringsOf, valueAt } from '../settings.js';

/** `~/.codex`, or `CODEX_HOME`. */
export function configFolder({ env, home }: Pick<Site, 'env' | 'home'>): string {
  return env.CODEX_HOME ? expandPath(env.CODEX_HOME, env) : path.join(home, '.codex');
}

export interface ProjectConfig {
  /** From the project's root down to the working folder. */
  folders: string[];
  /** The user's settings, overridden by those of each trusted folder in turn. */
  settings: Settings;
  /** The user has said so, which is more than not having been asked. */
  isDistrusted: boolean;
}

/** Without a marker above it, the working folder is the whole project. */
function projectFolders({ cwd, gitRoot }: Site, markers: unknown): string[] {
  const above = foldersUpFrom(cwd);
  const isRoot = (folder: string): boolean =>
    markers ? stringsOf(markers).some((name) => statOrNothing(path.join(folder, name))) : folder === gitRoot;
  return above.slice(0, Math.max(0, above.findIndex(isRoot)) + 1).reverse();
}

/** What the user's table of `projects` says of one of the project's `folders`. */
export function trustIn(site: Site, projects: unknown, folders: readonly string[], folder: string): unknown {
  return [folder, folders[0], site.mainRoot].map((key) => key && valueAt(projects, key, 'trust_level')).find(Boolean);
}

/** @param wanted the start of the keys that the caller needs. */
export function readProjectConfig(site: Site, wanted = 'project_doc_'): ProjectConfig {
  const read = (folder: string, keys: RegExp): Settings =>
    readSettings(site.disk, path.join(folder, 'config.toml'), 'toml', keys);
  const user = read(configFolder(site), new RegExp(`${wanted}|project_root_markers|untrusted`));
  const folders = projectFolders(site, user.project_root_markers);
  const layers = folders
    .flatMap((folder) =>
      site.disk.pathsIn(folder, ['.codex']).map((own) => ({ folder, own: read(own, new RegExp(wanted)) })),
    )
    .filter(({ own }) => Object.keys(own).length > 0);
  // Nearly every user has trusted some folder, and a hook should not load the TOML parser for that alone.
  const { projects } = layers.length > 0 ? read(configFolder(site), /trust_level/) : user;
  const trustOf = (folder: string): unknown => trustIn(site, projects, folders, folder);
  const trusted = layers.filter(({ folder }) => trustOf(folder) === 'trusted').map(({ own }) => own);
  return { folders, settings: Object.assign({}, user, ...trusted), isDistrusted: trustOf(site.cwd) === 'untrusted' };
}
