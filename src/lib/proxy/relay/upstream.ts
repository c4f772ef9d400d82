import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import tls from 'node:tls';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { errorCode, errorMessage } from '../../base/errors.js';
import { decode } from './encodings.js';
import type { HeaderList } from './headers.js';
import { Refusal } from './refusal.js';

export const MAX_HEADER_BYTES = 64 * 1024;

const MAX_ERROR_BYTES = 64 * 1024;
/** A connection that the upstream closed while it was idle fails within one round trip. */
const STALE_CONNECTION_MS = 1000;

export interface Call {
  method: string | undefined;
  /** The path and query that the client asked for. */
  target: string;
  headers: HeaderList;
  body: Buffer;
  signal: AbortSignal;
}

export interface Reply {
  message: IncomingMessage;
  status: number;
  /** Bytes of the body that were already taken from `message`. */
  head: Buffer;
}

function tunnelAgent(tunnel: URL, upstream: URL): http.Agent {
  const agent = new HttpsProxyAgent(tunnel, { keepAlive: true });
  // Left to itself, it checks the certificate of an upstream that is named by its address against another name.
  const host = upstream.hostname.replace(/^\[|\]$/g, '');
  const checkServerIdentity: typeof tls.checkServerIdentity = (_name, peer) => tls.checkServerIdentity(host, peer);
  return Object.assign(agent, { options: { ...agent.options, checkServerIdentity } });
}

/** The one place that the proxy ever sends a request to. Redirects go to the client, unfollowed. */
export class Upstream {
  private readonly transport: typeof http | typeof https;
  private readonly agent: http.Agent;

  constructor(
    private readonly url: URL,
    private readonly tunnel?: URL,
  ) {
    this.transport = url.protocol === 'https:' ? https : http;
    this.agent = tunnel ? tunnelAgent(tunnel, url) : new this.transport.Agent({ keepAlive: true });
  }

  async send(call: Call): Promise<Reply> {
    try {
      const message = await this.request(call, true);
      return { message, status: message.statusCode ?? 502, head: Buffer.alloc(0) };
    } catch (error) {
      throw this.unreachable(error);
    }
  }

  /** Reads the start of an error's body into `head`, and returns it as text. */
  async readError(reply: Reply): Promise<string> {
    const { message } = reply;
    try {
      for await (const chunk of message.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        reply.head = Buffer.concat([reply.head, chunk]);
        if (reply.head.length > MAX_ERROR_BYTES) break;
      }
    } catch (error) {
      throw this.unreachable(error);
    }
    return (await decode(reply.head, message.headers['content-encoding'], MAX_ERROR_BYTES))?.toString() ?? '';
  }

  close(): void {
    this.agent.destroy();
  }

  private unreachable(error: unknown): Refusal {
    const cause = errorCode(error) ?? errorMessage(error);
    const [way, setting] = this.tunnel ? [` through ${this.tunnel.origin}`, ', HTTPS_PROXY'] : ['', ''];
    const message = `The Thrift proxy got no answer from its upstream, ${this.url.origin}${way} (${cause}). Check --upstream${setting} and the network.`;
    return new Refusal(502, 'upstream_unreachable', message);
  }

  /** OpenAI's base URL ends in /v1, and people give it to the proxy, to the client or to both. */
  private pathFor(target: string): string {
    const base = this.url.pathname.replace(/\/$/, '');
    return base + (base.endsWith('/v1') ? target.replace(/^\/v1(?=\/)/, '') : target);
  }

  private request(call: Call, mayReconnect: boolean): Promise<IncomingMessage> {
    const { method, target, body, signal } = call;
    const headers = ['Host', this.url.host, ...call.headers.flat()] as unknown as http.OutgoingHttpHeaders;
    const options = { method, path: this.pathFor(target), headers, signal, maxHeaderSize: MAX_HEADER_BYTES };
    const sentAt = performance.now();
    return new Promise((resolve, reject) => {
      let isAnswered = false;
      const request = this.transport.request(this.url, { ...options, agent: this.agent }, (message) => {
        isAnswered = true;
        resolve(message);
      });
      request.on('error', (error) => {
        const wasReset = errorCode(error) === 'ECONNRESET' || errorCode(error) === 'EPIPE';
        const wasStale = request.reusedSocket && wasReset && performance.now() - sentAt < STALE_CONNECTION_MS;
        if (wasStale && mayReconnect && !isAnswered) resolve(this.request(call, false));
        else reject(error);
      });
      // The agent would pass a tunnel's refusal off as the upstream's reply.
      request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
        if (statusCode !== 200) reject(new Error(`the tunnel was refused with ${statusCode}`));
      });
      // A switch of protocols that nobody asked for raises neither a response nor an error.
      request.on('close', () => isAnswered || reject(new Error('it left HTTP')));
      request.end(body);
    });
  }
}
