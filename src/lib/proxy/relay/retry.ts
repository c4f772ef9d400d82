import type { IncomingHttpHeaders } from 'node:http';

export interface RetrySettings {
  maxRetries: number;
  backoffBaseMs: number;
  /** The longest single wait. */
  maxBackoffMs: number;
  /** The longest that one request waits over all its retries. */
  maxWaitMs: number;
}

export interface Failure {
  status: number;
  headers: IncomingHttpHeaders;
  /** The start of the decoded body. */
  text: string;
}

export interface RetryHistory {
  retries: number;
  waitedMs: number;
}

/** `stop` passes the failure on and tells the client not to retry; `pass` leaves that to the client. */
export type Verdict = { waitMs: number } | 'pass' | 'stop';

const EXHAUSTED_QUOTA =
  /"(insufficient_quota|usage_limit_reached|enforced_spend_limit_reached|contract_spend_limit_reached)"/;
const DECIMAL = /^\d+(\.\d+)?$/;

function requestedWaitMs(headers: IncomingHttpHeaders, now: number): number | undefined {
  const milliseconds = String(headers['retry-after-ms']);
  if (DECIMAL.test(milliseconds)) return Number(milliseconds);
  const after = headers['retry-after'] ?? '';
  if (DECIMAL.test(after)) return Number(after) * 1000;
  // Date.parse would find a date in "-1" too.
  const date = /\d:\d\d/.test(after) ? Date.parse(after) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - now);
}

export function mayBeRetried(status: number, headers: IncomingHttpHeaders): boolean {
  const advice = headers['x-should-retry'];
  if (status < 400 || advice === 'false') return false;
  const namesWait = 'retry-after' in headers || 'retry-after-ms' in headers;
  return advice === 'true' || status === 429 || status === 529 || (status === 503 && namesWait);
}

export function judgeFailure(
  { status, headers, text }: Failure,
  { retries, waitedMs }: RetryHistory,
  settings: RetrySettings,
  { now, random }: { now: number; random: number },
): Verdict {
  if (!mayBeRetried(status, headers)) return 'pass';
  if (EXHAUSTED_QUOTA.test(text)) return 'stop';
  const requestedMs = requestedWaitMs(headers, now);
  // An earlier retry would only be refused again. The client may be willing to wait that long.
  if (requestedMs !== undefined && requestedMs > settings.maxBackoffMs) return 'pass';
  const ceilingMs = Math.min(settings.maxBackoffMs, settings.backoffBaseMs * 2 ** Math.min(retries, 32));
  const waitMs = requestedMs ?? ceilingMs * (1 - random / 2);
  if (retries < settings.maxRetries && waitedMs + waitMs <= settings.maxWaitMs) return { waitMs };
  // Otherwise each of the client's own retries would start another round of ours.
  return retries > 0 ? 'stop' : 'pass';
}
