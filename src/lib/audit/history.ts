import { tokenFactor } from '../accounting/prices/token-factor.js';
import { ThriftError } from '../base/errors.js';
import { findTranscripts, tallyTranscripts } from '../bill/usage/tallies.js';
import {
  carriersOf,
  countOf,
  grouped,
  type Row,
  rowsOf,
  sessionCount,
  type TranscriptTally,
} from '../bill/usage/tally.js';
import type { ClientId, Site } from '../clients/client.js';
import { clientsWith } from '../clients/registry.js';
import { DAYS_PER_MONTH, daysSpanned } from '../conversations/days.js';
import { projectFolders, type Recorder } from '../conversations/sessions.js';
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
export function tallyProject(client: Recorder, site: Site): TranscriptTally[] {
  const folders = projectFolders(site);
  return tallyTranscripts(findTranscripts([client], site, folders), site, { folders });
}

/** What `startTokens` that stand in every context would have cost over the tallied sessions. */
export function historyOf(tallies: readonly TranscriptTally[], startTokens: number): History {
  const rows = rowsOf(tallies);
  const costOf = (some: readonly Row[]): number | null =>
    some.some(({ isPriced }) => isPriced) ? startTokens * countOf(some, 'standingUsdPerToken') : null;
  const carrying = rows.filter((row) => carriersOf([row]) > 0);
  const models = [...grouped(carrying, ({ model }) => model)].map(
    ([model, own]): ModelUse => ({
      model,
      requests: carriersOf(own),
      cacheWrites: countOf(own, 'standingWrites'),
      cacheReads: countOf(own, 'standingReads'),
      tokenFactor: tokenFactor(model),
      costUsd: costOf(own),
    }),
  );
  const [days, sessions] = [daysSpanned(rows.map(({ day }) => day)), sessionCount(tallies)];
  const [requests, costUsd] = [countOf(rows, 'requests'), costOf(carrying)];
  return {
    days,
    sessions,
    sessionsPerDay: sessions / Math.max(1, days),
    requests,
    requestsPerSession: requests / Math.max(1, sessions),
    subagents: tallies.filter((tally) => tally.rows.length > 0).length - sessions,
    startTokens,
    models: models.sort((a, b) => b.requests - a.requests),
    costUsd,
    monthlyCostUsd: costUsd === null ? null : (costUsd / days) * DAYS_PER_MONTH,
  };
}

export function readHistory(client: Recorder, site: Site, startTokens: number): History {
  return historyOf(tallyProject(client, site), startTokens);
}
