import path from 'node:path';
import type { Site } from '../client.js';
import { readSettings, type Settings, valueAt } from '../settings.js';
import { entriesOf } from '../standing-format.js';
import { configFolder } from './config.js';

export interface InstalledPlugin {
  /** `name@marketplace`. */
  id: string;
  name: string;
  marketplaceFolder: string;
  folder: string;
  manifest: Settings;
}

/** @param layers the user's settings, then the project's. */
export function enabledPlugins(site: Site, layers: readonly Settings[]): InstalledPlugin[] {
  const switches = new Map(layers.flatMap(({ plugins }) => entriesOf(plugins)));
  return [...switches].flatMap(([id, entry]) => {
    const [name = '', marketplace = ''] = id.split('@');
    const marketplaceFolder = path.join(configFolder(site), 'plugins', 'cache', marketplace);
    const newest = site.disk
      .entries(path.join(marketplaceFolder, name))
      .map((version) => version.name)
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .at(-1);
    if (!newest || valueAt(entry, 'enabled') === false) return [];
    const folder = path.join(marketplaceFolder, name, newest);
    const manifest = readSettings(site.disk, path.join(folder, '.codex-plugin', 'plugin.json'), 'json', /\S/);
    return [{ id, name, marketplaceFolder, folder, manifest }];
  });
}
