import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { errorCode, errorMessage, ThriftError } from './errors.js';

export interface ListenAddress {
  host: string;
  /** 0 picks a free port. */
  port: number;
}

const MAX_PORT = 65_535;
const OTHER_PORT = 'Choose another with --port (0 picks a free one).';

function listenError({ host, port }: ListenAddress, cause: unknown): ThriftError {
  const fail = (code: string, message: string): ThriftError => new ThriftError(code, message, { cause });
  switch (errorCode(cause)) {
    case 'EADDRINUSE':
      return fail('port_in_use', `Port ${port} on ${host} is in use, perhaps by another Thrift. ${OTHER_PORT}`);
    case 'EACCES':
      return fail('port_forbidden', `This user may not listen on port ${port}. ${OTHER_PORT}`);
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return fail('invalid_host', `${host} is not an address of this machine. Try --host 127.0.0.1.`);
    default:
      return fail(
        'listen_failed',
        `Cannot listen on ${host}:${port}: ${errorMessage(cause)}. Check --host and --port.`,
      );
  }
}

/** Starts listening, and returns the URL that reaches the server from this machine, without a final slash. */
export async function listen(server: Server, address: ListenAddress): Promise<string> {
  // Node takes an empty host for every interface.
  if (address.host.trim() === '') throw new ThriftError('invalid_host', 'The host is empty. Try --host 127.0.0.1.');
  if (address.port > MAX_PORT) {
    throw new ThriftError('invalid_port', `Port ${address.port} is above ${MAX_PORT}. ${OTHER_PORT}`);
  }
  try {
    await once(server.listen(address.port, address.host.replace(/^\[|\]$/g, '')), 'listening');
  } catch (error) {
    throw listenError(address, error);
  }
  const bound = server.address() as AddressInfo;
  const host = ['0.0.0.0', '::'].includes(bound.address) ? '127.0.0.1' : bound.address;
  return `http://${host.includes(':') ? `[${host}]` : host}:${bound.port}`;
}
