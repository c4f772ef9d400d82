import { ThriftError } from '../../base/errors.js';
import { isCount, requireCount } from '../../base/values.js';
import type { Panel } from '../panel.js';
import type { MemoryList, PageRequest } from '../views.js';
import { MEMORY_ORDERS } from '../wording.js';
import { type Body, optionalBoolean, requireBoolean, requireConfirmation, requireString } from './body.js';

const DASHBOARD_MEMORIES = 1000;
const DASHBOARD_RECEIPTS = 50;
const MAX_PAGE_ITEMS = 200;

export interface Call {
  panel: Panel;
  /** The decoded `:id` part of the path. */
  id: string;
  query: URLSearchParams;
  body: Body;
}

type Route = [method: string, path: string, answer: (call: Call) => object];

function dashboard({ panel }: Call): object {
  const summary = panel.summary();
  return {
    generatedAt: Date.now(),
    paths: summary.paths,
    summary,
    agents: panel.agents(),
    memories: panel.memories({ offset: 0, limit: DASHBOARD_MEMORIES }).items,
    memoryScopes: panel.memoryFacets().scopes,
    recentEvents: panel.receipts({ offset: 0, limit: DASHBOARD_RECEIPTS }).items,
    trend: panel.trend(),
  };
}

function setKillSwitch({ panel, body }: Call): object {
  const killSwitch = requireBoolean(body, 'on');
  if (killSwitch) requireConfirmation(body);
  panel.owner.setKillSwitch(killSwitch);
  return { ok: true, killSwitch };
}

function marking(mark: 'pinned' | 'disabled'): (call: Call) => object {
  return ({ panel, id, body }) => ({ ok: true, [mark]: panel.owner.mark(id, mark, optionalBoolean(body, mark))[mark] });
}

function edit({ panel, id, body }: Call): object {
  const change = { text: requireString(body, 'text'), textHash: requireString(body, 'textHash') };
  return { ok: true, text: panel.owner.edit(id, change).text };
}

function prune({ panel, id, body }: Call): object {
  requireConfirmation(body);
  return { ok: true, pruned: panel.owner.prune(id).id };
}

function setBudget({ panel, id, body: { budget = null } }: Call): object {
  if (budget !== null && !isCount(budget)) {
    throw new ThriftError('invalid_budget', 'The budget must be a whole number, 0 or more, or null to clear it.');
  }
  panel.owner.setBudget(id, budget);
  return { ok: true, budget };
}

function setMuted({ panel, id, body }: Call): object {
  const disabled = requireBoolean(body, 'disabled');
  panel.owner.setMuted(id, disabled);
  return { ok: true, disabled };
}

function pageIn(query: URLSearchParams): PageRequest {
  const limit = Math.min(MAX_PAGE_ITEMS, requireCount('limit', query.get('limit') ?? MAX_PAGE_ITEMS));
  return { offset: requireCount('offset', query.get('offset') ?? 0), limit };
}

function memoryList({ panel, query }: Call): MemoryList {
  const [search, scope, project] = ['search', 'scope', 'project'].map((name) => query.get(name) || undefined);
  const order = MEMORY_ORDERS.find((known) => known === query.get('order'));
  return panel.memoryList({ ...pageIn(query), search, scope, project, order });
}

/** `/api` is for programs and stays as it is. `/page` feeds the web page and changes with it. */
const ROUTES: readonly Route[] = [
  ['GET', '/api/dashboard', dashboard],
  ['POST', '/api/killswitch', setKillSwitch],
  ['POST', '/api/memory/:id/pin', marking('pinned')],
  ['POST', '/api/memory/:id/disable', marking('disabled')],
  ['POST', '/api/memory/:id/edit', edit],
  ['DELETE', '/api/memory/:id', prune],
  ['POST', '/api/agent/:id/budget', setBudget],
  ['POST', '/api/agent/:id/mute', setMuted],
  ['GET', '/page/revision', ({ panel }) => ({ revision: panel.revision() })],
  ['GET', '/page/overview', ({ panel }) => panel.overview()],
  ['GET', '/page/agents', ({ panel, query }) => panel.agentPage(pageIn(query))],
  ['GET', '/page/memories', memoryList],
  ['GET', '/page/receipts', ({ panel, query }) => panel.receipts(pageIn(query))],
];

function decodeId(encoded: string): string {
  try {
    return decodeURIComponent(encoded);
  } catch {
    throw new ThriftError('bad_request', 'The id in the path is not valid percent-encoding.');
  }
}

export function findRoute(pathname: string): { method: string; id: string; answer: Route[2] } {
  for (const [method, path, answer] of ROUTES) {
    const match = new RegExp(`^${path.replace(':id', '([^/]+)')}$`).exec(pathname);
    if (match) return { method, id: decodeId(match[1] ?? ''), answer };
  }
  throw new ThriftError('not_found', 'There is no such route. docs/panel.md lists them.');
}
