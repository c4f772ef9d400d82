import { Flags } from '@oclif/core';
import { configuredServers, type Offers } from '../../lib/audit/standing/offers.js';
import { ThriftError } from '../../lib/base/errors.js';
import type { ClientId, Place } from '../../lib/clients/client.js';
import type { McpServer } from '../../lib/clients/standing-format.js';
import { plural } from '../../lib/text/display.js';
import { confirm } from '../confirm.js';
import { countFlag } from '../flags.js';
import { oneLine } from '../table.js';

const DEFAULT_SECONDS = 20;

export const probeFlags = {
  probe: Flags.boolean({
    summary: 'Start the configured MCP servers to ask what they send. It lists them and asks first.',
  }),
  'probe-timeout': countFlag({ summary: 'Seconds that --probe waits for the servers.', default: DEFAULT_SECONDS }),
};

interface ProbeFlags {
  probe: boolean;
  'probe-timeout': number;
  yes: boolean;
  client?: ClientId;
}

function describe({ name, path, shown, address }: McpServer): string {
  const variables = 'env' in address ? Object.keys(address.env) : [];
  const extra = variables.length > 0 ? `  (sets ${variables.join(', ')})` : '';
  return `  ${oneLine(`${name}, from ${path}`)}\n    ${oneLine(shown + extra)}`;
}

/** Nothing starts before the user has seen every command and agreed, since a repository can name any program. */
export async function probeIfAsked(
  flags: ProbeFlags,
  place: Place,
  notify: (text: string) => void,
): Promise<Offers | undefined> {
  if (!flags.probe) return undefined;
  const servers = configuredServers(place, flags.client);
  if (servers.length === 0) return void notify('No MCP server is configured here, so there is nothing to probe.');
  notify([`--probe starts or contacts ${plural(servers.length, 'MCP server')}:`, ...servers.map(describe)].join('\n'));
  if (!flags.yes && !process.stdin.isTTY)
    throw new ThriftError('needs_consent', 'Nothing was started. If you trust these commands, add --yes.');
  if (!flags.yes && !(await confirm('Go ahead?', 'no'))) return void notify('Nothing was started.');

  const { probeServers } = await import('../../lib/audit/standing/probe.js');
  const { offers, warnings } = await probeServers(servers, place, flags['probe-timeout']);
  for (const warning of warnings) notify(`Warning: ${warning}`);
  return offers;
}
