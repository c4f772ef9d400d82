import type { IncomingMessage } from 'node:http';
import { ThriftError } from '../../base/errors.js';
import { parseJsonObject } from '../../base/values.js';
import { decodeText } from '../../text/encoding.js';

const MAX_BODY_BYTES = 64 * 1024;

export type Body = Record<string, unknown>;

function readBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    // The rest of an oversized body is read and dropped, so that its sender gets the answer and not a reset.
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) chunks.push(chunk);
      else reject(new ThriftError('payload_too_large', 'The body is over the limit of 64 KiB. Send less.'));
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new ThriftError('read_error', 'The body was cut short. Send it again.')));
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
