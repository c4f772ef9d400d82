import type { ClientId, Place } from '../../clients/client.js';
import { CLIENTS } from '../../clients/registry.js';
import { siteOf } from '../../clients/site.js';
import type { McpServer, ServerOffer } from '../../clients/standing-format.js';
import { inventoryOf } from './items.js';

/** What servers answered, by `addressKey`. */
export type Offers = ReadonlyMap<string, ServerOffer>;

/** Clients that start a server in the same way get the same answer from it. */
export const addressKey = ({ address }: McpServer): string => JSON.stringify(address);

/** Each of the servers that the clients would start here, once. */
export function configuredServers(place: Place, only?: ClientId): McpServer[] {
  const site = siteOf(place);
  const servers = CLIENTS.filter(({ id }) => id === (only ?? id)).flatMap((it) => inventoryOf(site, it).servers);
  return [...new Map(servers.map((server) => [addressKey(server), server])).values()];
}
