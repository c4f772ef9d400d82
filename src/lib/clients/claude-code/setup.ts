import path from 'node:path';
import { isObject } from '../../base/values.js';
import { statOrNothing } from '../../disk/files.js';
import type { EnabledPlugin, Setup, Site } from '../client.js';
import { readSettings, stringsOf, valueAt } from '../settings.js';
import { configFolder, stateFile } from './paths.js';
import { servedHook } from './served-hook.js';
import { lastSetting, settingsLayers } from './switches.js';

function findPlugin(site: Site): EnabledPlugin | undefined {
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
  const launcher = folder && path.join(folder, 'launch.cjs');
  return {
    id,
    isEverywhere: isEverywhere(id),
    launcher,
    isOld: launcher !== undefined && !statOrNothing(launcher),
    installCommand: `claude plugin install ${id}`,
    uninstallCommand: `claude plugin uninstall ${id}`,
  };
}

export const setup: Setup = {
  program: 'claude',
  configFiles(site) {
    const folder = configFolder(site);
    return { folder, hooksFile: path.join(folder, 'settings.json'), serverFile: stateFile(site) };
  },
  findPlugin,
  servedHook,
  hookVariable: (site, name) => stringsOf(lastSetting(settingsLayers(site, /"env"/), 'env', name))[0],
  hooksBlockedBy: (site) =>
    lastSetting(settingsLayers(site, /disableAllHooks/), 'disableAllHooks') === true ? 'disableAllHooks' : undefined,
  behindProxy: {
    notes: ['An older Claude Code, such as 2.1.150, also needs ENABLE_TOOL_SEARCH=true, or it loads every MCP schema.'],
  },
};
