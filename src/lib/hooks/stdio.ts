import fs from 'node:fs';
import { errorCode, ThriftError } from '../base/errors.js';
import { type Environment, parseJsonObject } from '../base/values.js';
import { DEFAULT_CLIENT } from '../clients/registry.js';
import type { HookFlags } from '../session/call.js';

const MAX_INPUT_BYTES = 10 * 1024 * 1024;
const FIRST_READ_BYTES = 64 * 1024;
const PATIENCE_MS = 1000;

/** All of stdin, or as much as arrived within a second. A terminal is not read. */
function readStdin(start = Buffer.alloc(0)): Promise<Buffer> {
  const { stdin } = process;
  if (stdin.isTTY) return Promise.resolve(Buffer.alloc(0));
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [start];
    let totalBytes = start.length;
    const finish = (): void => {
      clearTimeout(timer);
      stdin.destroy();
      if (totalBytes <= MAX_INPUT_BYTES) resolve(Buffer.concat(chunks));
      else
        reject(
          new ThriftError('input_too_large', 'The input on stdin is over the limit of 10 MiB, so it was skipped.'),
        );
    };
    // On a busy machine the timer can come due before the first read, so the loop gets one more turn.
    const timer = setTimeout(() => setImmediate(finish), PATIENCE_MS);
    stdin.on('end', finish).on('error', finish);
    // Input past the limit is drained, so that the client's write does not fail.
    stdin.on('data', (chunk: Buffer) => {
      totalBytes += chunk.length;
      if (totalBytes <= MAX_INPUT_BYTES) chunks.push(chunk);
    });
  });
}

/**
 * Starting a stream takes a fifth of Node's own start-up, and a client's payload usually comes in one read. That
 * read waits without a limit, so this is only for a caller that is known to be a client.
 */
function readStdinEagerly(): Promise<Buffer> {
  let start = Buffer.allocUnsafe(FIRST_READ_BYTES);
  try {
    start = start.subarray(0, fs.fstatSync(0).isCharacterDevice() ? 0 : fs.readSync(0, start));
  } catch {
    return readStdin();
  }
  return parseJsonObject(start.toString()) ? Promise.resolve(start) : readStdin(start);
}

/** A client shows itself by a flag of its wiring, or by a variable that it sets for its hooks. */
export function readPayload(flags: HookFlags, env: Environment): Promise<Buffer> {
  return flags.text('client') || flags.isOn('process') || DEFAULT_CLIENT.hooks.projectOf?.(env)
    ? readStdinEagerly()
    : readStdin();
}

/** Writes without a stream, which starts sooner and cannot raise an error later. Never throws. */
export function writeTo(descriptor: 1 | 2, text: string): void {
  const giveUpAt = Date.now() + PATIENCE_MS;
  let rest = Buffer.from(text);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(fs.writeSync(descriptor, rest));
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN' || Date.now() > giveUpAt) return;
    }
  }
}
