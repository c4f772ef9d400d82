import type { IncomingMessage } from 'node:http';
import { readUpTo } from '../../base/streams.js';
import { formatCount } from '../../text/display.js';
import { Refusal } from './refusal.js';

const MIB = 1024 * 1024;
export const MAX_BODY_BYTES = 64 * MIB;

function tooLarge(size: string): Refusal {
  const limit = `${MAX_BODY_BYTES / MIB} MiB (${formatCount(MAX_BODY_BYTES)} bytes)`;
  const message = `The request body has ${size} bytes; the Thrift proxy's limit is ${limit}. Send less, or call the provider directly.`;
  return new Refusal(413, 'request_too_large', message);
}

/** The whole body, which a retry needs. An oversize one is refused as soon as that shows. */
export async function readBody(request: IncomingMessage): Promise<Buffer> {
  const declared = Number(request.headers['content-length']);
  if (declared > MAX_BODY_BYTES) throw tooLarge(formatCount(declared));
  return readUpTo(request, MAX_BODY_BYTES, (bytes) => tooLarge(`at least ${formatCount(bytes)}`));
}
