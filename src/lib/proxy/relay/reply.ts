import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { replyHeaders } from './headers.js';
import type { Reply } from './upstream.js';

export interface ReplyWatcher {
  onChunk: (chunk: Buffer) => void;
  /** Runs however the reply ends, and before the client sees that it has. */
  onEnd: () => Promise<void>;
}

/** Passes each chunk on as it arrives, and reads no faster than the client does. */
export async function relayReply(
  { message, status, head }: Reply,
  response: ServerResponse,
  options: { addedHeaders: Record<string, string>; signal: AbortSignal; watcher?: ReplyWatcher },
): Promise<void> {
  const { addedHeaders, signal, watcher } = options;
  // Node reads control characters in a status line, but refuses to write them.
  const reason = message.statusMessage?.replace(/[^\t\x20-\x7e\x80-\xff]/g, '');
  response.writeHead(status, reason, replyHeaders(message, addedHeaders).flat());
  // Otherwise they leave with the first chunk, in one packet.
  if (message.readableLength === 0) response.flushHeaders();
  if (head.length > 0) response.write(head);
  let remainingBytes = Number(message.headers['content-length']) - head.length;
  let lastChunk: Buffer | undefined;
  try {
    for await (const chunk of message as AsyncIterable<Buffer>) {
      watcher?.onChunk(chunk);
      remainingBytes -= chunk.length;
      // With a known length, the last byte is the end.
      if (remainingBytes === 0) lastChunk = chunk;
      else if (!response.write(chunk)) await once(response, 'drain', { signal });
    }
  } finally {
    await watcher?.onEnd();
  }
  response.end(lastChunk);
}
