import type { ClientWith, Site } from '../clients/client.js';
import { isInstalled } from '../clients/installed.js';
import { clientsWith } from '../clients/registry.js';

export type SetupClient = ClientWith<'setup'>;

/** What `init --client` takes for it. */
export const namesOf = ({ id, setup }: SetupClient): string[] => [...new Set([id, setup.program])];

export const installedClients = (site: Site): SetupClient[] =>
  clientsWith('setup').filter((client) => isInstalled(client, site));
