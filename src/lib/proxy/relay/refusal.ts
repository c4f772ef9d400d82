import type { ServerResponse } from 'node:http';

/** An answer that the proxy gives itself, in place of the provider's. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly type: string,
    message: string,
    readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(message);
  }
}

export function sendJson(response: ServerResponse, status: number, value: unknown, headers = {}): void {
  const body = Buffer.from(JSON.stringify(value));
  response.writeHead(status, { ...headers, 'content-type': 'application/json', 'content-length': body.length });
  response.end(body);
}

/** In the shape from which both providers' SDKs take an error's message. */
export function sendRefusal(response: ServerResponse, { status, type, message, headers }: Refusal): void {
  sendJson(response, status, { type: 'error', error: { type, message } }, headers);
}
