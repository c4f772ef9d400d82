import fs from 'node:fs';
import path from 'node:path';
import { lazyPackage } from '../../base/package.js';
import { type Environment, parseJsonObject } from '../../base/values.js';
import { expandPath, foldersUpFrom } from '../../disk/paths.js';
import type { Site } from '../client.js';
import { readSettings, type Settings, stringsOf, valueAt } from '../settings.js';
import { configFolder, projectRoot, slugOf, stateFile } from './paths.js';

const MODES = ['claude-md-or-agents-md', 'claude-md-and-agents-md', 'claude-md', 'managed-only'] as const;
const WANTED = /claudeMdExcludes|autoMemory|instructionFiles|CLAUDE_CODE_DISABLE_/;

/** The settings and variables that turn loading on and off. */
export interface Switches {
  isDisabled: boolean;
  mode: (typeof MODES)[number];
  /** Undefined when auto-memory is off. */
  memoryFolder: string | undefined;
  isExcluded: (file: string) => boolean;
  allowsExternalImports: () => boolean;
}

const picomatch = lazyPackage<typeof import('picomatch')>('picomatch');

const withSlashes = (file: string): string => file.split(path.sep).join('/');

export const defersSchemas = (env: Environment): boolean => !/^(false|0)$/i.test(env.ENABLE_TOOL_SEARCH ?? '');

/** The user's state, and its part about this project. Read apart from other files, because it grows to many megabytes. */
export function readState(site: Site): { user?: Settings; project?: unknown } {
  try {
    const user = parseJsonObject(fs.readFileSync(stateFile(site), 'utf8').trim());
    return { user, project: valueAt(user, 'projects', withSlashes(projectRoot(site))) };
  } catch {
    return {};
  }
}

/** The user's, then the project's. Later ones win. */
export function settingsFiles(site: Site): string[] {
  return [
    path.join(configFolder(site), 'settings.json'),
    // From a subfolder, the root's shared settings are ignored but its local ones still apply.
    path.join(site.cwd, '.claude', 'settings.json'),
    ...[site.cwd, projectRoot(site)].map((folder) => path.join(folder, '.claude', 'settings.local.json')),
  ];
}

export function settingsLayers(site: Site, wanted: RegExp): Settings[] {
  return settingsFiles(site).map((file) => readSettings(site.disk, file, 'json', wanted));
}

/** With the variables that its settings add. */
export function sessionEnvironment(site: Site): Environment {
  return Object.assign({}, site.env, ...settingsLayers(site, /"env"/).map((layer) => layer.env));
}

export function lastSetting(layers: readonly Settings[], ...keys: string[]): unknown {
  return layers.map((layer) => valueAt(layer, ...keys)).findLast((value) => value !== undefined);
}

function isTrusted(site: Site): boolean {
  const projects = valueAt(readState(site).user, 'projects');
  const folders = [projectRoot(site), ...foldersUpFrom(site.cwd)];
  return folders.some((folder) => valueAt(projects, withSlashes(folder), 'hasTrustDialogAccepted') === true);
}

/** The client ignores a relative path. A project's settings may be a stranger's, so they count once it is trusted. */
function memoryFolderOf(site: Site, layers: readonly Settings[]): string {
  const [usersOwn] = stringsOf(layers[0]?.autoMemoryDirectory);
  const [last] = stringsOf(lastSetting(layers, 'autoMemoryDirectory'));
  const moved = last === usersOwn || isTrusted(site) ? last : usersOwn;
  if (moved && (path.isAbsolute(moved) || /^~[\\/]/.test(moved))) return expandPath(moved, site.env);
  return path.join(configFolder(site), 'projects', slugOf(projectRoot(site)), 'memory');
}

export function readSwitches(site: Site): Switches {
  const layers = settingsLayers(site, WANTED);
  const setting = (...keys: string[]): unknown => lastSetting(layers, ...keys);
  const isOn = (name: string): boolean => /^(1|true|yes|on)$/i.test(String(setting('env', name) ?? site.env[name]));

  const mode = valueAt(layers[0], 'pluginConfigs', 'cc-plugin-agents-md@builtin', 'options', 'instructionFiles');
  const hasMemory = setting('autoMemoryEnabled') !== false && !isOn('CLAUDE_CODE_DISABLE_AUTO_MEMORY');
  const excludes = layers.flatMap((layer) => stringsOf(layer.claudeMdExcludes));
  let matchesExclude: ((file: string) => boolean) | undefined;
  let isApproved: boolean | undefined;
  return {
    isDisabled: isOn('CLAUDE_CODE_DISABLE_CLAUDE_MDS'),
    mode: MODES.find((known) => known === mode) ?? 'claude-md-or-agents-md',
    memoryFolder: hasMemory ? memoryFolderOf(site, layers) : undefined,
    isExcluded: (file) => {
      if (excludes.length === 0) return false;
      matchesExclude ??= picomatch()(excludes.map(withSlashes), { dot: true });
      return matchesExclude(withSlashes(file));
    },
    allowsExternalImports: () => {
      isApproved ??= valueAt(readState(site).project, 'hasClaudeMdExternalIncludesApproved') === true;
      return isApproved;
    },
  };
}
