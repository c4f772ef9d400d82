// Reads files of any size by lines. Memory stays bounded: an overlong line is passed over.
import fs from 'node:fs';

const NEWLINE = 0x0a;
const BLOCK_BYTES = 256 * 1024;
/** Far more than a model can write in one reply, so a longer line holds no usage. */
const MAX_LINE_BYTES = 4 * 1024 * 1024;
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

/** Every line, first to last. Each is valid only until the next is asked for. */
export function* linesForwards(file: string, onOverlong?: () => void): Generator<Buffer> {
  const descriptor = fs.openSync(file, 'r');
  try {
    let buffer = Buffer.allocUnsafe(BLOCK_BYTES);
    let keptBytes = 0;
    let isOverlong = false;
    for (;;) {
      const readBytes = fs.readSync(descriptor, buffer, keptBytes, buffer.length - keptBytes, null);
      if (readBytes === 0) break;
      const block = buffer.subarray(0, keptBytes + readBytes);
      let start = 0;
      for (let end = block.indexOf(NEWLINE, keptBytes); end >= 0; end = block.indexOf(NEWLINE, start)) {
        if (isOverlong) onOverlong?.();
        else yield block.subarray(start, end);
        isOverlong = false;
        start = end + 1;
      }
      isOverlong ||= block.length - start === MAX_LINE_BYTES;
      if (block.length - start === buffer.length && !isOverlong) buffer = Buffer.allocUnsafe(4 * buffer.length);
      keptBytes = isOverlong ? 0 : block.copy(buffer, 0, start);
    }
    if (isOverlong) onOverlong?.();
    else yield buffer.subarray(0, keptBytes);
  } finally {
    fs.closeSync(descriptor);
  }
}
