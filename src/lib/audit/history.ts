import { carriersOf, type Standing, standingOf } from '../accounting/prices/requests.js';
import { tokenFactor } from '../accounting/prices/token-factor.js';
import { ThriftError } from '../base/errors.js';
import { grouped, sum } from '../base/values.js';
import type { ClientId, Site } from '../clients/client.js';
import { clientsWith } from '../clients/registry.js';
import type { Conversation } from '../conversations/conversation.js';
import { DAYS_PER_MONTH, daysSpanned } from '../conversations/days.js';
import { withConversations } from '../conversations/list.js';
import type { Recorder } from '../conversations/sessions.js';
import { sessionCount } from './measured.js';
import { listed } from './names.js';
import type { History, ModelUse } from './report.js';

export function clientWithHistory(wanted: ClientId | undefined): Recorder {
  const recorders = clientsWith('history');
  const client = recorders.find(({ id }) => id === (wanted ?? id));
  if (client) return client;
  const owners = listed(recorders.map(({ name }) => `${name}'s`));
  throw new ThriftError('no_history', `--history reads only ${owners} transcripts. Drop it, or drop --client.`);
}

/** Reads all of the project's transcripts, and writes nothing. */
export function projectConversations(client: Recorder, site: Site): Conversation[] {
  return withConversations(site, { client: client.id, isReadOnly: true }, (all) => all);
}

/** What `startTokens` that stand in every context would have cost over these conversations. */
export function historyOf(conversations: readonly Conversation[], startTokens: number): History {
  const rows = conversations.flatMap(standingOf);
  const costOf = (some: readonly Standing[]): number | null =>
    some.some(({ isPriced }) => isPriced) ? startTokens * sum(some, (row) => row.usdPerToken) : null;
  const carrying = rows.filter((row) => carriersOf([row]) > 0);
  const models = [...grouped(carrying, ({ model }) => model)].map(
    ([model, own]): ModelUse => ({
      model,
      requests: carriersOf(own),
      cacheWrites: sum(own, (row) => row.writes),
      cacheReads: sum(own, (row) => row.reads),
      tokenFactor: tokenFactor(model),
      costUsd: costOf(own),
    }),
  );
  const [days, sessions] = [daysSpanned(rows.map(({ day }) => day)), sessionCount(conversations)];
  const [requests, costUsd] = [sum(rows, (row) => row.requests), costOf(carrying)];
  return {
    days,
    sessions,
    sessionsPerDay: sessions / Math.max(1, days),
    requests,
    requestsPerSession: requests / Math.max(1, sessions),
    subagents: conversations.filter((it) => standingOf(it).length > 0).length - sessions,
    startTokens,
    models: models.sort((a, b) => b.requests - a.requests),
    costUsd,
    monthlyCostUsd: costUsd === null ? null : (costUsd / days) * DAYS_PER_MONTH,
  };
}
