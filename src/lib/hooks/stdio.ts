import fs from 'node:fs';
import { errorCode, ThriftError } from '../base/errors.js';

const MAX_INPUT_BYTES = 10 * 1024 * 1024;
const PATIENCE_MS = 1000;

/** All of stdin, or as much as arrived within a second. A terminal is not read. */
export function readStdin(): Promise<Buffer> {
  const { stdin } = process;
  if (stdin.isTTY) return Promise.resolve(Buffer.alloc(0));
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let totalBytes = 0;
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
