// What feeds the web page. These may change with any release.
import { requireCount } from '../../base/values.js';
import { pageOf } from '../pages.js';
import { requireBoolean, requireString } from './body.js';
import { type Call, narrowingIn, pageIn, type Route } from './call.js';
import { MEMORY_ROUTES } from './memory-routes.js';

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
  ...MEMORY_ROUTES,
];
