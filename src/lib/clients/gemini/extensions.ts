import path from 'node:path';
import { textOf } from '../../base/values.js';
import type { Site } from '../client.js';
import { readSettings, type Settings, stringsOf, valueAt } from '../settings.js';
import { configFolder } from './paths.js';

export interface Extension {
  name: string;
  folder: string;
  file: string;
  manifest: Settings;
}

export const enablementFile = (site: Site): string =>
  path.join(configFolder(site), 'extensions', 'extension-enablement.json');

/** The working folder as the rules of that file spell it. */
export const folderRule = ({ cwd }: Site): string => `/${cwd.replaceAll('\\', '/')}/`.replace(/\/+/g, '/');

export function enabledExtensions(site: Site): Extension[] {
  const parent = path.join(configFolder(site), 'extensions');
  const enablement = readSettings(site.disk, enablementFile(site), 'json', /overrides/);
  const here = folderRule(site);
  const applies = (rule: string): boolean => {
    const folder = rule.replace(/^!/, '');
    return folder.endsWith('*') ? here.startsWith(folder.slice(0, -1)) : here === folder;
  };
  return site.disk.entries(parent).flatMap((entry) => {
    const installed = path.join(parent, entry.name);
    const link = readSettings(site.disk, path.join(installed, '.gemini-extension-install.json'), 'json', /"link"/);
    const folder = (link.type === 'link' && textOf(link.source)) || installed;
    const file = path.join(folder, 'gemini-extension.json');
    const manifest = readSettings(site.disk, file, 'json', /\S/);
    const name = textOf(manifest.name);
    if (
      !name ||
      stringsOf(valueAt(enablement, name, 'overrides'))
        .findLast(applies)
        ?.startsWith('!')
    )
      return [];
    return [{ name, folder, file, manifest }];
  });
}
