import fs from 'node:fs';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import path from 'node:path';
import { errorMessage, fileError, ThriftError } from '../../base/errors.js';
import { type ListenAddress, listen } from '../../base/listen.js';
import { packageRoot } from '../../base/package.js';
import type { Panel } from '../panel.js';
import { type Access, admit, requireSafeAccess } from './access.js';
import { readBody } from './body.js';
import { findRoute } from './routes.js';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** What bin/dev/build/web.mjs puts in dist/web. */
const PAGE_FILES: ReadonlyMap<string, string> = new Map([
  ['/index.html', 'text/html'],
  ['/app.js', 'text/javascript'],
  ['/app.css', 'text/css'],
  ['/icon.svg', 'image/svg+xml'],
]);

/** Any other ThriftError is a 400. */
const STATUSES: Readonly<Record<string, number>> = {
  unauthorized: 401,
  forbidden_host: 403,
  forbidden_origin: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  duplicate: 409,
  payload_too_large: 413,
  damaged_controls: 500,
  read_failed: 500,
  write_failed: 500,
  locked: 503,
};

export interface Dashboard {
  /** Without the token. */
  url: string;
  close(): Promise<void>;
}

function send(response: ServerResponse, status: number, type: string, content: string | Buffer): void {
  response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(content);
}

function requireMethod(request: IncomingMessage, response: ServerResponse, method: string): void {
  if (request.method === method || (request.method === 'HEAD' && method === 'GET')) return;
  response.setHeader('allow', method);
  throw new ThriftError('method_not_allowed', `This route takes ${method}.`);
}

function readPageFile(name: string): Buffer {
  const file = path.join(packageRoot(), 'dist', 'web', name);
  try {
    return fs.readFileSync(file);
  } catch (error) {
    throw fileError('read', file, error);
  }
}

async function respond(
  panel: Panel,
  access: Access,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  // Not through URL, which would resolve an agent called "..".
  const [, target = '', search] = /^([^?]*)(.*)$/s.exec(request.url ?? '') ?? [];
  const pathname = target === '/' ? '/index.html' : target;
  const query = new URLSearchParams(search);
  admit(request, query, response, access);

  const fileType = PAGE_FILES.get(pathname);
  if (fileType) {
    requireMethod(request, response, 'GET');
    return send(response, 200, fileType, readPageFile(pathname));
  }
  const { method, id, answer } = findRoute(pathname);
  requireMethod(request, response, method);
  // A browser cannot put an id such as ".." in a path, so the query may give it instead.
  const call = { panel, id: query.get('id') ?? id, query, body: await readBody(request) };
  send(response, 200, 'application/json', JSON.stringify(answer(call)));
}

export async function serveDashboard(panel: Panel, options: ListenAddress & Access): Promise<Dashboard> {
  requireSafeAccess(options);
  const server = http.createServer((request, response) => {
    respond(panel, options, request, response).catch((error: unknown) => {
      const code = error instanceof ThriftError ? error.code : undefined;
      const reply = JSON.stringify({ error: code ?? 'internal_error', message: errorMessage(error) });
      send(response, code ? (STATUSES[code] ?? 400) : 500, 'application/json', reply);
    });
  });
  const url = await listen(server, options);
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve()).closeAllConnections();
    });
  return { url, close };
}
