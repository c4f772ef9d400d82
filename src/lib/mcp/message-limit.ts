// The SDK's transport closes for good at a message over its limit, so such a message must never reach it.
import { Transform } from 'node:stream';
import type { RequestId } from '@modelcontextprotocol/sdk/types.js';
import { parseJsonObject } from '../base/values.js';

export const MAX_MESSAGE_MIB = 10;

const MAX_MESSAGE_BYTES = MAX_MESSAGE_MIB * 1024 * 1024;
const NEWLINE = 0x0a;
const EDGE_BYTES = 1024;

/** Only `params` can be long, so the id stands among the short fields before it or after it. */
function idBetween(start: string, end: string): RequestId | undefined {
  const before = parseJsonObject(start.replace(/,\s*"params"\s*:.*/s, '}'));
  const after = parseJsonObject(end.replace(/.*\}\s*,/s, '{'));
  const id = before?.id ?? after?.id;
  return typeof id === 'string' || typeof id === 'number' ? id : undefined;
}

/** Passes on whole lines. One that is too long is dropped, and `refuse` gets its id if it has one. */
export function limitMessages(refuse: (id: RequestId | undefined) => void): Transform {
  let parts: Buffer[] = [];
  let lineBytes = 0;
  let start = '';

  const add = (part: Buffer): void => {
    if (lineBytes < EDGE_BYTES) start += part.toString('utf8', 0, EDGE_BYTES);
    lineBytes += part.length;
    parts.push(part);
    if (lineBytes > MAX_MESSAGE_BYTES) parts = [Buffer.concat(parts).subarray(-EDGE_BYTES)];
  };

  const endLine = (stream: Transform): void => {
    const line = Buffer.concat(parts);
    if (lineBytes > MAX_MESSAGE_BYTES) refuse(idBetween(start, line.toString()));
    else stream.push(line);
    parts = [];
    lineBytes = 0;
    start = '';
  };

  return new Transform({
    // Lines that were joined again could pass the limit together.
    readableObjectMode: true,
    transform(chunk: Buffer, _encoding, done): void {
      let rest = chunk;
      for (let at = rest.indexOf(NEWLINE); at >= 0; at = rest.indexOf(NEWLINE)) {
        add(rest.subarray(0, at + 1));
        endLine(this);
        rest = rest.subarray(at + 1);
      }
      add(rest);
      done();
    },
  });
}
