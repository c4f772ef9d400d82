import { ThriftError } from '../../base/errors.js';
import { isCount, requireCount } from '../../base/values.js';
import { type Panel, pageOf } from '../panel.js';
import { PERIODS, startOf } from '../periods.js';
import type { MemoryList, Narrowing, PageRequest } from '../views.js';
import { MEMORY_ORDERS, MEMORY_STATES } from '../wording.js';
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

function narrowingIn(query: URLSearchParams): Narrowing {
  const period = PERIODS.find((known) => known === (query.get('period') || 'all'));
  if (!period) throw new ThriftError('bad_request', `The period must be one of: ${PERIODS.join(', ')}.`);
  return { project: query.get('project') || undefined, since: startOf(period, Date.now()) };
}

function dashboard({ panel, query }: Call): object {
  const narrowing = narrowingIn(query);
  const summary = panel.summary(narrowing);
  return {
    generatedAt: Date.now(),
    paths: summary.paths,
    summary,
    agents: panel.agents(narrowing),
    projects: panel.projects(narrowing),
    memories: panel.memories({ ...narrowing, offset: 0, limit: DASHBOARD_MEMORIES }).items,
    memoryScopes: panel.memoryFacets().scopes,
    recentEvents: panel.receipts({ ...narrowing, offset: 0, limit: DASHBOARD_RECEIPTS }).items,
    trend: panel.trend(narrowing),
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
  const { text, duplicateOf } = panel.owner.edit(id, {
    ...change,
    refuseDuplicate: optionalBoolean(body, 'refuseDuplicate'),
  });
  return { ok: true, text, duplicateOf };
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

function switchProject({ panel, body }: Call): object {
  panel.switchProject(requireString(body, 'project'), requireBoolean(body, 'off'));
  return { ok: true };
}

function pageIn(query: URLSearchParams): Narrowing & PageRequest {
  const limit = Math.min(MAX_PAGE_ITEMS, requireCount('limit', query.get('limit') ?? MAX_PAGE_ITEMS));
  return { ...narrowingIn(query), offset: requireCount('offset', query.get('offset') ?? 0), limit };
}

function memoryList({ panel, query }: Call): MemoryList {
  const [search, scope, agentId] = ['search', 'scope', 'agent'].map((name) => query.get(name) || undefined);
  const order = MEMORY_ORDERS.find((known) => known === query.get('order'));
  const state = MEMORY_STATES.find((known) => known === query.get('state'));
  const ids = query.has('id') ? query.getAll('id') : undefined;
  return panel.memoryList({ ...pageIn(query), search, scope, agentId, state, order, ids });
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
  ['POST', '/page/project/switch', switchProject],
  ['GET', '/page/revision', ({ panel }) => ({ revision: panel.revision() })],
  ['GET', '/page/overview', ({ panel, query }) => panel.overview(narrowingIn(query))],
  ['GET', '/page/frame', ({ panel }) => panel.frame()],
  ['GET', '/page/projects', ({ panel, query }) => pageOf(panel.projects(narrowingIn(query)), pageIn(query))],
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
