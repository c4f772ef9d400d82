import { ThriftError } from '../lib/base/errors.js';
import { readUpTo } from '../lib/base/streams.js';
import { MAX_SOURCE_BYTES } from '../lib/disk/files.js';
import { decodeText } from '../lib/text/encoding.js';

/** The argument itself, or for `-` all of stdin, in whatever encoding the shell piped it. */
export async function textOrStdin(argument: string): Promise<string> {
  if (argument !== '-') return argument;
  const tooLong = (): Error =>
    new ThriftError('text_too_long', 'Standard input is over the limit of 4 MiB. Send less.');
  return decodeText(await readUpTo(process.stdin, MAX_SOURCE_BYTES, tooLong)).text;
}
