import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { ThriftError } from '../../base/errors.js';
import { foreignHeader, isLoopback } from '../../base/loopback.js';

const TOKEN_FORM = /^[\w.~+/=-]{16,}$/;

export interface Access {
  host: string;
  /** Where given, every request must carry it. */
  token?: string;
}

export function requireSafeAccess({ host, token }: Access): void {
  // An empty host has its own error, from `listen`.
  if (token === undefined && !isLoopback(host) && host.trim() !== '') {
    const message = `Other machines could read and change your memories on ${host}, so it needs a token. Set THRIFT_PANEL_TOKEN or --token, or use --host 127.0.0.1.`;
    throw new ThriftError('token_required', message);
  }
  if (token !== undefined && !TOKEN_FORM.test(token)) {
    throw new ThriftError('invalid_token', 'The token must be 16 or more letters, digits or characters of "._~+/=-".');
  }
}

function isSame(given: string | null | undefined, token: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return typeof given === 'string' && timingSafeEqual(digest(given), digest(token));
}

/** Throws unless the request may be answered. A token in the address becomes a cookie, for the page's own requests. */
export function admit(
  request: IncomingMessage,
  query: URLSearchParams,
  response: ServerResponse,
  access: Access,
): void {
  const { headers } = request;
  const foreign = foreignHeader(headers, access.host);
  if (foreign) {
    const message = `The ${foreign} header names another site. Open the address that "thrift panel serve" printed.`;
    throw new ThriftError(`forbidden_${foreign.toLowerCase()}`, message);
  }
  const { token } = access;
  if (token === undefined) return;

  // Cookies ignore the port, so two panels on one host need two names.
  const cookie = `thrift_panel_${request.socket.localPort}=`;
  if (isSame(query.get('token'), token)) {
    response.setHeader('set-cookie', `${cookie}${token}; HttpOnly; SameSite=Strict; Path=/`);
    return;
  }
  const sent = headers.cookie?.split(/;\s*/).find((pair) => pair.startsWith(cookie));
  const bearer = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  if (isSame(sent?.slice(cookie.length), token) || isSame(bearer, token)) return;
  response.setHeader('www-authenticate', 'Bearer');
  throw new ThriftError('unauthorized', 'Add ?token=TOKEN to the address, or send "Authorization: Bearer TOKEN".');
}
