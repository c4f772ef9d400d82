import { ThriftError } from '../../base/errors.js';
import { requireCount } from '../../base/values.js';
import type { Panel } from '../panel.js';
import { PERIODS, startOf } from '../periods.js';
import type { Narrowing, PageRequest } from '../views.js';
import { MAX_SELECTED } from '../wording.js';
import type { Body } from './body.js';

export interface Call {
  panel: Panel;
  /** The decoded `:id` part of the path. */
  id: string;
  query: URLSearchParams;
  body: Body;
}

export type Route = [method: string, path: string, answer: (call: Call) => object];

export function narrowingIn(query: URLSearchParams): Narrowing {
  const period = PERIODS.find((known) => known === (query.get('period') || 'all'));
  if (!period) throw new ThriftError('bad_request', `The period must be one of: ${PERIODS.join(', ')}.`);
  return { project: query.get('project') || undefined, since: startOf(period, Date.now()) };
}

export function pageIn(query: URLSearchParams): Narrowing & PageRequest {
  const limit = Math.min(MAX_SELECTED, requireCount('limit', query.get('limit') ?? MAX_SELECTED));
  return { ...narrowingIn(query), offset: requireCount('offset', query.get('offset') ?? 0), limit };
}
