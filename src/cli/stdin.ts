import { ThriftError } from '../lib/base/errors.js';
import { MAX_SOURCE_BYTES } from '../lib/disk/files.js';
import { decodeText } from '../lib/text/encoding.js';

/** The argument itself, or for `-` all of stdin, in whatever encoding the shell piped it. */
export async function textOrStdin(argument: string): Promise<string> {
  if (argument !== '-') return argument;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_SOURCE_BYTES)
      throw new ThriftError('text_too_long', 'Standard input is over the limit of 4 MiB. Send less.');
  }
  return decodeText(Buffer.concat(chunks)).text;
}
