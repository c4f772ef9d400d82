// What feeds the web page. These may change with any release.
import { ThriftError } from '../../base/errors.js';
import { isObject, requireCount } from '../../base/values.js';
import { pageOf } from '../pages.js';
import type { BulkAction, MemoryList, Narrowing, PageRequest, Shown } from '../views.js';
import { MAX_SELECTED, MEMORY_ORDERS, MEMORY_STATES } from '../wording.js';
import { type Body, requireBoolean, requireString } from './body.js';
import { type Call, narrowingIn, type Route } from './call.js';

const BULK_ACTIONS: readonly BulkAction[] = ['pin', 'unpin', 'disable', 'enable', 'expire', 'delete'];

function pageIn(query: URLSearchParams): Narrowing & PageRequest {
  const limit = Math.min(MAX_SELECTED, requireCount('limit', query.get('limit') ?? MAX_SELECTED));
  return { ...narrowingIn(query), offset: requireCount('offset', query.get('offset') ?? 0), limit };
}

function memoryList({ panel, query }: Call): MemoryList {
  const [search, scope, agentId] = ['search', 'scope', 'agent'].map((name) => query.get(name) || undefined);
  const order = MEMORY_ORDERS.find((known) => known === query.get('order'));
  const state = MEMORY_STATES.find((known) => known === query.get('state'));
  const ids = query.has('id') ? query.getAll('id') : undefined;
  return panel.memoryList({
    ...pageIn(query),
    search,
    scope,
    agentId,
    state,
    order,
    ids,
    lineId: query.get('line') ?? undefined,
  });
}

function shownIn({ memories }: Body): Shown[] {
  if (!Array.isArray(memories) || !memories.every(isObject))
    throw new ThriftError('bad_request', 'The body needs a list "memories".');
  return memories.map((memory) => ({ id: requireString(memory, 'id'), textHash: requireString(memory, 'textHash') }));
}

function changeAll({ panel, body }: Call): object {
  const action = BULK_ACTIONS.find((known) => known === body.action);
  if (!action) throw new ThriftError('bad_request', `The action must be one of: ${BULK_ACTIONS.join(', ')}.`);
  return {
    done: panel.upkeep.changeAll(
      shownIn(body),
      action,
      action === 'expire' ? requireString(body, 'expires') : undefined,
    ),
  };
}

function switchProject({ panel, body }: Call): object {
  panel.switchProject(requireString(body, 'project'), requireBoolean(body, 'off'));
  return { ok: true };
}

function receipt({ panel, query }: Call): object {
  return panel.history.details(requireCount('number', query.get('number')), query.get('conversation') ?? undefined);
}

export const PAGE_ROUTES: readonly Route[] = [
  ['GET', '/page/revision', ({ panel }) => ({ revision: panel.revision() })],
  ['GET', '/page/frame', ({ panel }) => panel.frame()],
  ['GET', '/page/overview', ({ panel, query }) => panel.overview(narrowingIn(query))],
  ['GET', '/page/agents', ({ panel, query }) => panel.agentPage(pageIn(query))],
  ['GET', '/page/memories', memoryList],
  ['GET', '/page/review', ({ panel, query }) => panel.review(pageIn(query))],
  ['GET', '/page/receipts', ({ panel, query }) => panel.history.receipts(pageIn(query))],
  ['GET', '/page/receipt', receipt],
  ['GET', '/page/conversations', ({ panel, query }) => panel.history.conversations(pageIn(query))],
  [
    'GET',
    '/page/timeline',
    ({ panel, query }) => panel.history.timeline(query.get('conversation') ?? '', pageIn(query)),
  ],
  ['GET', '/page/topics', ({ panel, query }) => panel.topics(pageIn(query))],
  ['GET', '/page/projects', ({ panel, query }) => pageOf(panel.projects(narrowingIn(query)), pageIn(query))],
  ['POST', '/page/projects/switch', switchProject],
  ['POST', '/page/memories/change', changeAll],
  ['POST', '/page/memories/undo', ({ panel }) => ({ done: panel.upkeep.undoDeletion() })],
  ['POST', '/page/review/keep', ({ panel, body }) => ({ done: panel.upkeep.keep(requireString(body, 'id')) })],
  [
    'POST',
    '/page/review/merge',
    ({ panel, body }) => ({ done: panel.upkeep.merge(requireString(body, 'id'), requireString(body, 'text')) }),
  ],
];
