import os from 'node:os';
import path from 'node:path';
import type { Site } from '../../clients/client.js';
import { Disk } from '../../clients/disk.js';
import { CLIENTS } from '../../clients/registry.js';
import { siteOf } from '../../clients/site.js';
import { isInside } from '../../disk/paths.js';
import type { ClientCost } from '../report.js';
import { inventoryOf, standingItems, totalOf } from './items.js';

export type RepositoryStanding = Pick<ClientCost, 'id' | 'name' | 'standingTokens' | 'standing'>;

/**
 * What the repository itself puts in each client's requests, for any user: no home, variables, transcripts or
 * `.local` files are read. Its MCP servers and hooks are therefore unknown.
 */
export function repositoryStanding(cwd: string): RepositoryStanding[] {
  const start = siteOf({ cwd, env: {} });
  const root = start.gitRoot ?? start.cwd;
  const shows = (file: string): boolean => isInside(root, file) && !/\.local\.\w+$/.test(path.basename(file));
  const disk = new Disk({ roots: [root], shows });
  const site: Site = { ...start, home: os.devNull, disk };
  return CLIENTS.map((client) => {
    const { files } = client.instructions.load(site);
    const standing = standingItems(site, { client, files, inventory: inventoryOf(site, client) });
    return { id: client.id, name: client.name, standingTokens: totalOf(standing), standing };
  });
}
