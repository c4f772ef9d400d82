// Starts MCP servers to ask what they offer. It calls no tool.
import path from 'node:path';
import { Client as McpClient } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { errorCode, errorMessage } from '../../base/errors.js';
import { packageVersion } from '../../base/package.js';
import type { Place } from '../../clients/client.js';
import type { McpServer, ServerAddress, ServerOffer } from '../../clients/standing-format.js';
import { plural, preview } from '../../text/display.js';
import { addressKey, type Offers } from './offers.js';
import { ServerProcess } from './server-process.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

function transportTo(address: ServerAddress, { cwd, env }: Place): Transport {
  if ('command' in address)
    return new ServerProcess({
      ...address,
      env: { ...env, ...address.env },
      cwd: path.resolve(cwd, address.cwd ?? ''),
    });
  const Remote = address.isSse ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Remote(new URL(address.url), { requestInit: { headers: address.headers } });
}

async function offerOf(transport: Transport, timeout: number): Promise<ServerOffer> {
  const client = new McpClient({ name: 'thrift-probe', version: packageVersion() });
  await client.connect(transport, { timeout });
  const offer: ServerOffer = { instructions: client.getInstructions(), tools: [] };
  if (!client.getServerCapabilities()?.tools) return offer;
  let cursor: string | undefined;
  do {
    const page = await client.listTools({ cursor }, { timeout });
    offer.tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  return offer;
}

function faultOf(error: unknown, seconds: number): string {
  if (errorCode(error) === 'ENOENT') return 'its command was not found';
  if (error instanceof McpError && error.code === ErrorCode.ConnectionClosed) return 'it ended without answering';
  if (error instanceof McpError && error.code === ErrorCode.RequestTimeout)
    return `it gave no answer in ${plural(seconds, 'second')} (--probe-timeout)`;
  return preview(errorMessage(error));
}

/** Asks them all at once. One that fails or takes longer than `seconds` is reported, and has no offer. */
export async function probeServers(
  servers: readonly McpServer[],
  place: Place,
  seconds: number,
): Promise<{ offers: Offers; warnings: string[] }> {
  const offers = new Map<string, ServerOffer>();
  const warnings: string[] = [];
  const transports: Transport[] = [];
  const stop = (signal: NodeJS.Signals): void => {
    for (const transport of transports) if (transport instanceof ServerProcess) transport.kill();
    process.kill(process.pid, signal);
  };
  const timeoutMs = Math.min(seconds * 1000, 2 ** 31 - 1);
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new McpError(ErrorCode.RequestTimeout, '')), timeoutMs);
  });

  const ask = async (server: McpServer): Promise<void> => {
    let transport: Transport | undefined;
    try {
      transport = transportTo(server.address, place);
      transports.push(transport);
      offers.set(addressKey(server), await Promise.race([offerOf(transport, timeoutMs), deadline]));
    } catch (error) {
      warnings.push(`Could not ask the MCP server ${server.name}: ${faultOf(error, seconds)}. See ${server.path}.`);
    }
    await transport?.close();
  };
  for (const signal of SIGNALS) process.once(signal, stop);
  await Promise.all(servers.map(ask)).finally(() => {
    clearTimeout(timer);
    for (const signal of SIGNALS) process.off(signal, stop);
  });
  return { offers, warnings };
}
