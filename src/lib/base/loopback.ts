import type { IncomingHttpHeaders } from 'node:http';
import net from 'node:net';
import os from 'node:os';

const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

/** Whether a host name or address, without a port, can only mean this machine. */
export function isLoopback(host: string): boolean {
  const name = withoutBrackets(host).toLowerCase();
  return name === 'localhost' || name === '::1' || (net.isIPv4(name) && name.startsWith('127.'));
}

function isOwnHost(hostHeader: string, boundHost: string): boolean {
  const name = /^(\[[\da-f:.]+\]|[\w.-]+)(:\d+)?$/.exec(hostHeader)?.[1];
  if (name === undefined) return false;
  if (isLoopback(name)) return true;
  if (isLoopback(boundHost)) return false;
  // Rebinding needs a name that the attacker controls, so on an exposed server any address will do.
  const ownNames = [boundHost, os.hostname(), 'host.docker.internal'].map((own) => own.toLowerCase());
  return net.isIP(withoutBrackets(name)) !== 0 || ownNames.includes(name);
}

/**
 * Any web page can make a browser call a local server: directly, which shows in Origin, or by pointing its own
 * name at 127.0.0.1, which shows in Host. Names the header that gives such a request away; it must be refused.
 */
export function foreignHeader(headers: IncomingHttpHeaders, boundHost: string): 'Host' | 'Origin' | undefined {
  const host = headers.host?.toLowerCase() ?? '';
  if (!isOwnHost(host, boundHost)) return 'Host';
  if (headers.origin !== undefined && headers.origin.toLowerCase() !== `http://${host}`) return 'Origin';
  return undefined;
}
