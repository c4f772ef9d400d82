import fs from 'node:fs';

const NEWLINE = 0x0a;
const BLOCK_BYTES = 256 * 1024;
/** Far more than a model can write in one reply, so a longer line holds no usage. */
const MAX_LINE_BYTES = 4 * 1024 * 1024;

export interface Line {
  /** Valid only until the next line is asked for. */
  bytes: Buffer;
  /** Where the line ends in the file. */
  endBytes: number;
}

/** The whole lines between two offsets, last first. Memory stays bounded: an overlong line is passed over. */
export function* linesBackwards(descriptor: number, fromBytes: number, toBytes: number): Generator<Line> {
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
