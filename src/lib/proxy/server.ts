import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { priceOf } from '../accounting/prices/prices.js';
import { errorMessage, ThriftError } from '../base/errors.js';
import { listen } from '../base/listen.js';
import { foreignHeader, isLoopback } from '../base/loopback.js';
import type { ThriftPaths } from '../disk/paths.js';
import { Forwarder } from './forwarder.js';
import { Refusal, sendJson, sendRefusal } from './relay/refusal.js';
import { MAX_HEADER_BYTES } from './relay/upstream.js';
import type { ProxySettings } from './settings.js';

export interface RunningProxy {
  url: string;
  /** Ends open streams, whose receipts are still written. */
  close: () => void;
}

/** Longer than clients keep an idle connection, so that none is closed just as it is reused. */
const IDLE_CONNECTION_MS = 120_000;
const MAX_NOTICES = 100;
const NOT_AN_HTTP_PROXY = 'The Thrift proxy is not an HTTP proxy. Give its address to the client as the base URL.';

/** Each notice is given once: a line for every request would flood a terminal, and block on a pipe that nobody reads. */
function withoutRepeats(notify: (text: string) => void): (text: string) => void {
  const given = new Set<string>();
  return (text) => {
    if (given.has(text) || given.size >= MAX_NOTICES) return;
    given.add(text);
    notify(text);
  };
}

function admit({ headers, url }: IncomingMessage, boundHost: string): void {
  const foreign = foreignHeader(headers, boundHost);
  if (foreign) {
    const message = `The Thrift proxy refuses a request with a foreign ${foreign} header. Call it at the address that it printed, and not from a web page.`;
    throw new Refusal(403, 'permission_error', message);
  }
  if (/websocket/i.test(headers.upgrade ?? '')) {
    throw new Refusal(426, 'invalid_request_error', 'The Thrift proxy does not relay WebSockets. Use HTTP.');
  }
  if (!url?.startsWith('/')) throw new Refusal(400, 'invalid_request_error', NOT_AN_HTTP_PROXY);
}

/** What a client asks for when it is given the address as HTTPS_PROXY. It shows the status line alone. */
function refuseTunnel(_request: IncomingMessage, socket: Duplex): void {
  socket.on('error', () => {});
  socket.end(`HTTP/1.1 400 ${NOT_AN_HTTP_PROXY}\r\nContent-Length: 0\r\n\r\n`, () => socket.destroy());
}

function fail(request: IncomingMessage, response: ServerResponse, error: unknown): void {
  // A clean end would pass half a reply off as a whole one.
  if (response.headersSent) return void response.socket?.destroySoon();
  // A client that is still sending its body reads no answer until that is taken.
  request.resume();
  const isRefusal = error instanceof Refusal;
  sendRefusal(
    response,
    isRefusal ? error : new Refusal(502, 'api_error', `The Thrift proxy failed: ${errorMessage(error)}`),
  );
}

function isItsOwnUpstream(url: string, upstream: URL): boolean {
  const own = new URL(url);
  const isSameHost =
    upstream.hostname === own.hostname || (upstream.hostname === 'localhost' && isLoopback(own.hostname));
  return isSameHost && upstream.port === own.port && upstream.protocol === own.protocol;
}

export async function startProxy(
  settings: ProxySettings,
  paths: ThriftPaths,
  notify: (text: string) => void,
): Promise<RunningProxy> {
  const forwarder = new Forwarder(settings, paths, withoutRepeats(notify));
  const health = { status: 'ok', service: 'thrift-proxy', budget: settings.budgetTokens ?? null, trim: settings.trim };

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    admit(request, settings.host);
    const [path = '/'] = (request.url ?? '/').split('?');
    if (request.method === 'GET' && (path === '/' || path === '/healthz')) return sendJson(response, 200, health);
    const departure = new AbortController();
    response.on('close', () => response.writableFinished || departure.abort());
    await forwarder.forward({ request, response, path, signal: departure.signal });
  }

  const options = { keepAliveTimeout: IDLE_CONNECTION_MS, maxHeaderSize: MAX_HEADER_BYTES };
  const server = http.createServer(options, (request, response) => {
    serve(request, response)
      .catch((error) => fail(request, response, error))
      // One exchange must not end the process, and every other stream with it.
      .catch(() => response.destroy());
  });
  server.on('connect', refuseTunnel);
  const close = (): void => {
    server.close();
    server.closeAllConnections();
    forwarder.close();
  };

  // Loading the price list takes long enough to stutter a stream.
  priceOf('');
  const url = await listen(server, settings);
  if (isItsOwnUpstream(url, settings.upstream)) {
    close();
    throw new ThriftError('invalid_upstream', `The upstream is the proxy itself (${url}). Name the provider's URL.`);
  }
  return { url, close };
}
