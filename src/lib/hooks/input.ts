import { ThriftError } from '../base/errors.js';
import { type Environment, parseJsonObject } from '../base/values.js';
import { CLIENTS, clientsWith, DEFAULT_CLIENT } from '../clients/registry.js';
import type { HookClient } from '../session/call.js';
import { decodeText } from '../text/encoding.js';

export function parsePayload(bytes: Buffer): Record<string, unknown> {
  const json = decodeText(bytes).text.trim();
  const payload = json === '' ? {} : parseJsonObject(json);
  if (payload) return payload;
  const message = `The ${bytes.length} bytes on stdin are not one JSON object. Check the command in the client's hook settings.`;
  throw new ThriftError('invalid_hook_input', message);
}

function clientNamed(named: string): HookClient {
  const known = clientsWith('hooks');
  const client = known.find(({ id }) => id === named);
  if (client) return client;
  const ids = known.map(({ id }) => id).join(', ');
  throw new ThriftError('unknown_client', `--client must be one of ${ids}; got "${named}".`);
}

/**
 * The client that the wiring was written for, which `--client` names. Undefined if another one runs that wiring:
 * it would not understand the reply, or has wiring of its own, so nothing may be pushed or counted.
 */
export function callerOf(
  named: string | undefined,
  payload: Record<string, unknown>,
  env: Environment,
): HookClient | undefined {
  const client = named === undefined ? DEFAULT_CLIENT : clientNamed(named);
  const isByHand = Object.keys(payload).length === 0;
  if (isByHand || (client.isCaller?.(payload, env) ?? true)) return client;
  // The default client cannot always prove itself, so it is whoever is not known to be another.
  return client === DEFAULT_CLIENT && !CLIENTS.some((other) => other.isCaller?.(payload, env)) ? client : undefined;
}
