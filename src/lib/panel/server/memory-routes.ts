// What feeds the page's Memories and Review views. These may change with any release.
import { ThriftError } from '../../base/errors.js';
import { isObject, textOf } from '../../base/values.js';
import { queryFrom } from '../memory-list.js';
import type { BulkAction, MemoryList, Shown } from '../views.js';
import { type Body, optionalBoolean, requireString } from './body.js';
import { type Call, pageIn, type Route } from './call.js';

const BULK_ACTIONS: readonly BulkAction[] = ['pin', 'unpin', 'disable', 'enable', 'expire', 'delete'];

function memoryList({ panel, query }: Call): MemoryList {
  const [ids, lineIds] = ['id', 'line'].map((name) => (query.has(name) ? query.getAll(name) : undefined));
  return panel.memoryList({ ...queryFrom(Object.fromEntries(query)), ...pageIn(query), ids, lineIds });
}

function shownIn({ memories }: Body): Shown[] {
  if (!Array.isArray(memories) || !memories.every(isObject))
    throw new ThriftError('bad_request', 'The body needs a list "memories".');
  return memories.map((memory) => ({ id: requireString(memory, 'id'), textHash: requireString(memory, 'textHash') }));
}

function changeAll({ panel, body }: Call): string {
  const action = BULK_ACTIONS.find((known) => known === body.action);
  if (!action) throw new ThriftError('bad_request', `The action must be one of: ${BULK_ACTIONS.join(', ')}.`);
  return panel.upkeep.changeAll(shownIn(body), action, action === 'expire' ? requireString(body, 'expires') : '');
}

function edit({ panel, body }: Call): string {
  return panel.upkeep.edit(requireString(body, 'id'), {
    text: requireString(body, 'text'),
    textHash: requireString(body, 'textHash'),
    refuseDuplicate: optionalBoolean(body, 'refuseDuplicate'),
  });
}

const change = (path: string, act: (call: Call) => string): Route => ['POST', path, (call) => ({ done: act(call) })];

export const MEMORY_ROUTES: readonly Route[] = [
  ['GET', '/page/memories', memoryList],
  ['GET', '/page/last-change', ({ panel }) => ({ change: panel.upkeep.lastChange() })],
  ['GET', '/page/review', ({ panel, query }) => panel.review(pageIn(query))],
  change('/page/memories/change', changeAll),
  change('/page/memories/edit', edit),
  change('/page/memories/undo', ({ panel, body }) => panel.upkeep.undo(textOf(body.removal))),
  change('/page/review/keep', ({ panel, body }) => panel.upkeep.keep(requireString(body, 'id'))),
  change('/page/review/merge', ({ panel, body }) => panel.upkeep.merge(shownIn(body), requireString(body, 'text'))),
];
