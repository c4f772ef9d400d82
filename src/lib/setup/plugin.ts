import path from 'node:path';
import { isObject } from '../base/values.js';
import { configFolder } from '../clients/claude-code/paths.js';
import { settingsLayers } from '../clients/claude-code/switches.js';
import type { Place } from '../clients/client.js';
import { readSettings, stringsOf, valueAt } from '../clients/settings.js';
import { siteOf } from '../clients/site.js';
import { statOrNothing } from '../disk/files.js';

export interface EnabledPlugin {
  id: string;
  /** Enabled in the user's settings, and not only in this project's. */
  isEverywhere: boolean;
  /** Where Claude Code says it is installed. */
  folder?: string;
  /** Installed without our launcher: the plugin of thrift-memory 0.0.7, which has the same id. */
  isOld: boolean;
}

export const launcherIn = (folder: string): string => path.join(folder, 'launch.cjs');

export function findEnabledPlugin(place: Place): EnabledPlugin | undefined {
  const site = siteOf(place);
  const userFile = path.join(configFolder(site), 'settings.json');
  const layers = [
    readSettings(site.disk, userFile, 'jsonc', /enabledPlugins/),
    ...settingsLayers(site, /enabledPlugins/),
  ];
  const switches = layers.map(({ enabledPlugins }) => (isObject(enabledPlugins) ? enabledPlugins : {}));
  const here: Record<string, unknown> = Object.assign({}, ...switches);
  const isEverywhere = (id: string): boolean => switches[0]?.[id] === true;
  const id = Object.keys(here).find(
    (key) => key.startsWith('thrift-memory@') && (here[key] === true || isEverywhere(key)),
  );
  if (!id) return undefined;

  const registry = path.join(configFolder(site), 'plugins', 'installed_plugins.json');
  const installs = [valueAt(readSettings(site.disk, registry, 'json', /thrift-memory@/), 'plugins', id)].flat();
  const folder = installs.flatMap((install) => stringsOf(valueAt(install, 'installPath'))).find(statOrNothing);
  return {
    id,
    isEverywhere: isEverywhere(id),
    folder,
    isOld: folder !== undefined && !statOrNothing(launcherIn(folder)),
  };
}
