// Reads files of any size by lines. Memory stays bounded: an overlong line is passed over.
import fs from 'node:fs';
import { lazyPackage } from '../base/package.js';

const zstd = lazyPackage<typeof import('fzstd')>('fzstd');

const NEWLINE = 0x0a;
const BLOCK_BYTES = 256 * 1024;
const PACKED_BLOCK_BYTES = 16 * 1024;
/** Far more than a model can write in one reply, so a longer line holds no usage. */
const MAX_LINE_BYTES = 4 * 1024 * 1024;
/** A prompt with several pasted pictures is one line. The buffer grows fourfold, so this is one of its sizes. */
const MAX_FORWARD_LINE_BYTES = 16 * 1024 * 1024;
/** Room for several pasted images after a transcript's last reply. */
const MAX_BACKWARD_BYTES = 32 * 1024 * 1024;

export interface Line {
  /** Valid only until the next line is asked for. */
  bytes: Buffer;
  /** Where the line ends in the file. */
  endBytes: number;
}

function* linesBetween(descriptor: number, fromBytes: number, toBytes: number): Generator<Line> {
  const buffer = Buffer.allocUnsafe(MAX_LINE_BYTES);
  let endBytes = toBytes;
  let blockBytes = BLOCK_BYTES;
  let isOverlong = false;
  while (endBytes > fromBytes) {
    const startBytes = Math.max(fromBytes, endBytes - blockBytes);
    let block = buffer.subarray(0, fs.readSync(descriptor, buffer, 0, endBytes - startBytes, startBytes));
    const hasLineEnd = block.includes(NEWLINE);
    for (let at = block.lastIndexOf(NEWLINE); at >= 0; at = block.lastIndexOf(NEWLINE)) {
      if (!isOverlong) yield { bytes: block.subarray(at + 1), endBytes };
      isOverlong = false;
      endBytes = startBytes + at;
      block = block.subarray(0, at);
    }
    if (startBytes === 0 && !isOverlong) yield { bytes: block, endBytes };
    if (startBytes === fromBytes) return;
    // The next block ends where the unfinished line does, and grows until it holds that line.
    if (hasLineEnd) continue;
    isOverlong ||= blockBytes === MAX_LINE_BYTES;
    if (isOverlong) endBytes = startBytes;
    else blockBytes *= 4;
  }
}

/** The whole lines before `toBytes`, last first, as far back as is quick. */
export function* linesBackwards(file: string, toBytes: number): Generator<Line> {
  const descriptor = fs.openSync(file, 'r');
  try {
    yield* linesBetween(descriptor, Math.max(0, toBytes - MAX_BACKWARD_BYTES), toBytes);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Fills the buffer from `offset` on, as far as it can at once, and says with how many bytes. */
type Reader = (buffer: Buffer, offset: number) => number;

function plainReader(descriptor: number, fromBytes: number): Reader {
  let position = fromBytes;
  return (buffer, offset) => {
    const readBytes = fs.readSync(descriptor, buffer, offset, buffer.length - offset, position);
    position += readBytes;
    return readBytes;
  };
}

function zstdReader(read: Reader): Reader {
  const unpacked: Uint8Array[] = [];
  const stream = new (zstd().Decompress)((block) => block.length > 0 && unpacked.push(block.slice()));
  let hasEnded = false;
  return (buffer, offset) => {
    while (unpacked.length === 0 && !hasEnded) {
      const packed = Buffer.allocUnsafe(PACKED_BLOCK_BYTES);
      const readBytes = read(packed, 0);
      hasEnded = readBytes === 0;
      stream.push(packed.subarray(0, readBytes), hasEnded);
    }
    const block = unpacked.shift() ?? new Uint8Array();
    const taken = block.subarray(0, buffer.length - offset);
    buffer.set(taken, offset);
    if (taken.length < block.length) unpacked.unshift(block.subarray(taken.length));
    return taken.length;
  };
}

/** The lines from `fromBytes` on, first to last. A `.zst` file is unpacked, and can be read only from its start. */
export function* linesFrom(file: string, fromBytes: number, onOverlong?: () => void): Generator<Line> {
  const descriptor = fs.openSync(file, 'r');
  try {
    const plain = plainReader(descriptor, fromBytes);
    const read = file.endsWith('.zst') ? zstdReader(plain) : plain;
    let buffer = Buffer.allocUnsafe(BLOCK_BYTES);
    let keptBytes = 0;
    let position = fromBytes;
    let isOverlong = false;
    for (let readBytes = read(buffer, 0); readBytes > 0; readBytes = read(buffer, keptBytes)) {
      position += readBytes;
      const block = buffer.subarray(0, keptBytes + readBytes);
      let start = 0;
      for (let end = block.indexOf(NEWLINE, keptBytes); end >= 0; end = block.indexOf(NEWLINE, start)) {
        if (isOverlong) onOverlong?.();
        else yield { bytes: block.subarray(start, end), endBytes: position - block.length + end };
        isOverlong = false;
        start = end + 1;
      }
      isOverlong ||= block.length - start === MAX_FORWARD_LINE_BYTES;
      if (block.length - start === buffer.length && !isOverlong) buffer = Buffer.allocUnsafe(4 * buffer.length);
      keptBytes = isOverlong ? 0 : block.copy(buffer, 0, start);
    }
    if (isOverlong) onOverlong?.();
    else yield { bytes: buffer.subarray(0, keptBytes), endBytes: position };
  } finally {
    fs.closeSync(descriptor);
  }
}
