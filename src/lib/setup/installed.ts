import path from 'node:path';
import type { Environment } from '../base/values.js';
import type { ClientWith, Site } from '../clients/client.js';
import { clientsWith } from '../clients/registry.js';
import { statOrNothing } from '../disk/files.js';

export type SetupClient = ClientWith<'setup'>;

/** What `init --client` takes for it. */
export const namesOf = ({ id, setup }: SetupClient): string[] => [...new Set([id, setup.program])];

export function isOnPath(program: string, env: Environment): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.some((folder) =>
    endings.some((ending) => statOrNothing(path.join(folder, program + ending))?.isFile()),
  );
}

export function installedClients(site: Site): SetupClient[] {
  return clientsWith('setup').filter(({ setup }) => {
    const { folder, serverFile } = setup.configFiles(site);
    return [folder, serverFile].some(statOrNothing) || isOnPath(setup.program, site.env);
  });
}
