import path from 'node:path';
import { isObject, textOf } from '../../base/values.js';
import type { Site } from '../client.js';
import { readSettings, type Settings, valueAt } from '../settings.js';
import { configFolder, projectRoot } from './paths.js';
import { settingsLayers } from './switches.js';

export interface InstalledPlugin {
  /** `name@marketplace`. */
  id: string;
  name: string;
  folder: string;
  manifest: Settings;
}

export const manifestFile = (folder: string): string => path.join(folder, '.claude-plugin', 'plugin.json');

export function enabledPlugins(site: Site): InstalledPlugin[] {
  const enabled: Settings = Object.assign(
    {},
    ...settingsLayers(site, /enabledPlugins/).map((layer) => layer.enabledPlugins),
  );
  const registry = path.join(configFolder(site), 'plugins', 'installed_plugins.json');
  const installed = readSettings(site.disk, registry, 'json', /installPath/);
  return Object.keys(enabled).flatMap((id) => {
    const installs = [valueAt(installed, 'plugins', id)].flat().filter(isObject);
    const install = installs.find(({ projectPath }) => projectPath === projectRoot(site)) ?? installs[0];
    const folder = textOf(install?.installPath);
    if (enabled[id] !== true || !folder) return [];
    const manifest = readSettings(site.disk, manifestFile(folder), 'json', /\S/);
    return [{ id, name: textOf(manifest.name) ?? id.replace(/@.*/, ''), folder, manifest }];
  });
}
