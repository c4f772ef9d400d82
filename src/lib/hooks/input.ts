import { ThriftError } from '../base/errors.js';
import { type Environment, parseJsonObject } from '../base/values.js';
import type { Client } from '../clients/client.js';
import { CLIENTS, clientsWith, DEFAULT_CLIENT } from '../clients/registry.js';
import { decodeText } from '../text/encoding.js';

export function parsePayload(bytes: Buffer): Record<string, unknown> {
  const json = decodeText(bytes).text.trim();
  const payload = json === '' ? {} : parseJsonObject(json);
  if (payload) return payload;
  const message = `The ${bytes.length} bytes on stdin are not one JSON object. Check the command in the client's hook settings.`;
  throw new ThriftError('invalid_hook_input', message);
}

/** The client that `--client` names. Wiring without that flag is also run by other clients than it was written for. */
export function callerOf(named: string | undefined, payload: Record<string, unknown>, env: Environment): Client {
  if (named === undefined) {
    const isByHand = Object.keys(payload).length === 0;
    return CLIENTS.find((client) => !isByHand && client.isCaller?.(payload, env)) ?? DEFAULT_CLIENT;
  }
  const known = clientsWith('hooks');
  const client = known.find(({ id }) => id === named);
  if (client) return client;
  const ids = known.map(({ id }) => id).join(', ');
  throw new ThriftError('unknown_client', `--client must be one of ${ids}; got "${named}".`);
}
