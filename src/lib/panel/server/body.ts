import type { IncomingMessage } from 'node:http';
import { ThriftError } from '../../base/errors.js';
import { readUpTo } from '../../base/streams.js';
import { parseJsonObject } from '../../base/values.js';
import { decodeText } from '../../text/encoding.js';

const MAX_BODY_BYTES = 64 * 1024;

export type Body = Record<string, unknown>;

function readBytes(request: IncomingMessage): Promise<Buffer> {
  const tooLarge = (): Error =>
    new ThriftError('payload_too_large', 'The body is over the limit of 64 KiB. Send less.');
  return readUpTo(request, MAX_BODY_BYTES, tooLarge).catch((error: unknown) => {
    // The rest of an oversized body is read and dropped, so that its sender gets the answer and not a reset.
    request.resume();
    throw error instanceof ThriftError
      ? error
      : new ThriftError('read_error', 'The body was cut short. Send it again.');
  });
}

/** No body at all is an empty object. */
export async function readBody(request: IncomingMessage): Promise<Body> {
  const { text } = decodeText(await readBytes(request));
  const body = text.trim() === '' ? {} : parseJsonObject(text);
  if (!body) throw new ThriftError('invalid_json', 'The body must be a JSON object.');
  return body;
}

export function optionalBoolean(body: Body, field: string): boolean | undefined {
  return body[field] === undefined ? undefined : requireBoolean(body, field);
}

export function requireBoolean(body: Body, field: string): boolean {
  const value = body[field];
  if (typeof value === 'boolean') return value;
  throw new ThriftError('bad_request', `The body needs "${field}": true or false.`);
}

export function requireString(body: Body, field: string): string {
  const value = body[field];
  if (typeof value === 'string') return value;
  throw new ThriftError('bad_request', `The body needs a string "${field}".`);
}

export function requireConfirmation(body: Body): void {
  if (body.confirm !== true) throw new ThriftError('confirm_required', 'Add "confirm": true to the body to go ahead.');
}
