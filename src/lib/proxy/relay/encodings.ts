import { PassThrough, type Transform } from 'node:stream';
import zlib from 'node:zlib';

/** Node has zstd from version 22.15. */
const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Transform };

const DECODERS: ReadonlyMap<string, (() => Transform) | undefined> = new Map([
  ['identity', (): Transform => new PassThrough()],
  ['gzip', zlib.createUnzip],
  ['x-gzip', zlib.createUnzip],
  ['deflate', zlib.createUnzip],
  ['br', zlib.createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);

/** Undefined for an encoding that this Node cannot read. */
export function createDecoder(contentEncoding: string | undefined): Transform | undefined {
  return DECODERS.get(contentEncoding?.trim().toLowerCase() || 'identity')?.();
}

/** Undefined if the bytes cannot be decoded, or would come to more than `maxBytes`. */
export async function decode(
  bytes: Buffer,
  contentEncoding: string | undefined,
  maxBytes: number,
): Promise<Buffer | undefined> {
  if (!contentEncoding) return bytes;
  const decoder = createDecoder(contentEncoding);
  if (!decoder) return undefined;
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of decoder.end(bytes) as AsyncIterable<Buffer>) {
      length += chunk.length;
      if (length > maxBytes) return undefined;
      chunks.push(chunk);
    }
  } catch {
    return undefined;
  }
  return Buffer.concat(chunks);
}

/** An Accept-Encoding value without zstd, where this Node could not read the usage in such a reply. */
export function readableEncodings(accepted: string): string {
  if (createZstdDecompress || !/zstd/i.test(accepted)) return accepted;
  const offers = accepted.split(',').map((offer) => offer.trim());
  return offers.filter((offer) => !/^zstd/i.test(offer)).join(', ') || 'identity';
}
