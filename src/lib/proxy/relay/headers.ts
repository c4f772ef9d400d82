import type { IncomingMessage } from 'node:http';
import { readableEncodings } from './encodings.js';

/** Pairs rather than an object, which keeps the order, the spelling and repeated headers. */
export type HeaderList = [name: string, value: string][];

const HOP_BY_HOP = [
  'connection',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
];

/** The body has been read by the time it is sent on, so there is no `100 Continue` to wait for. */
const SET_ANEW = ['host', 'content-length', 'expect'];
const DESCRIBING_THE_BYTES = ['content-encoding', 'content-md5', 'content-digest', 'digest'];

function endToEndHeaders({ headers, rawHeaders }: IncomingMessage, without: readonly string[]): HeaderList {
  const named = headers.connection?.split(',').map((name) => name.trim().toLowerCase()) ?? [];
  const dropped = new Set([...HOP_BY_HOP, ...named, ...without]);
  const list: HeaderList = [];
  for (let at = 0; at < rawHeaders.length; at += 2) {
    const [name = '', value = ''] = rawHeaders.slice(at, at + 2);
    if (!dropped.has(name.toLowerCase())) list.push([name, value]);
  }
  return list;
}

export function requestHeaders(
  request: IncomingMessage,
  { body, isEdited, isMetered }: { body: Buffer; isEdited: boolean; isMetered: boolean },
): HeaderList {
  const passed = endToEndHeaders(request, isEdited ? [...SET_ANEW, ...DESCRIBING_THE_BYTES] : SET_ANEW);
  const list: HeaderList = passed.map(([name, value]) => [
    name,
    isMetered && name.toLowerCase() === 'accept-encoding' ? readableEncodings(value) : value,
  ]);
  const hasBody = 'content-length' in request.headers || 'transfer-encoding' in request.headers;
  return hasBody ? [...list, ['Content-Length', String(body.length)]] : list;
}

export function replyHeaders(reply: IncomingMessage, added: Readonly<Record<string, string>>): HeaderList {
  return [...endToEndHeaders(reply, Object.keys(added)), ...Object.entries(added)];
}
