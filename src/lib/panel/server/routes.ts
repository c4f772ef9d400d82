import { ThriftError } from '../../base/errors.js';
import { isCount } from '../../base/values.js';
import { optionalBoolean, requireBoolean, requireConfirmation, requireString } from './body.js';
import { type Call, narrowingIn, type Route } from './call.js';
import { PAGE_ROUTES } from './page-routes.js';

const DASHBOARD_MEMORIES = 1000;
const DASHBOARD_RECEIPTS = 50;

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
    recentEvents: panel.history.receipts({ ...narrowing, offset: 0, limit: DASHBOARD_RECEIPTS }, 'as-metered').items,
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

/** `/api` is for programs and stays as it is. */
const ROUTES: readonly Route[] = [
  ['GET', '/api/dashboard', dashboard],
  ['POST', '/api/killswitch', setKillSwitch],
  ['POST', '/api/memory/:id/pin', marking('pinned')],
  ['POST', '/api/memory/:id/disable', marking('disabled')],
  ['POST', '/api/memory/:id/edit', edit],
  ['DELETE', '/api/memory/:id', prune],
  ['POST', '/api/agent/:id/budget', setBudget],
  ['POST', '/api/agent/:id/mute', setMuted],
  ...PAGE_ROUTES,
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
