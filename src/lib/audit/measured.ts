// How the user really works, to take the place of assumptions in the audit and the panel.
import { MILLION, type Pricing } from '../accounting/prices/pricing.js';
import { type Standing, standingOf } from '../accounting/prices/requests.js';
import { tokenFactor } from '../accounting/prices/token-factor.js';
import { grouped, sum } from '../base/values.js';
import type { Place, Site } from '../clients/client.js';
import { siteOf } from '../clients/site.js';
import type { Transcript } from '../conversations/cache.js';
import type { Conversation } from '../conversations/conversation.js';
import { dayOf, daysSpanned } from '../conversations/days.js';
import { type Query, withConversations } from '../conversations/list.js';
import type { Recorder } from '../conversations/sessions.js';

export interface Measured {
  pricing: Pricing;
  sessionsPerDay: number;
  /** Each compaction and sub-agent adds one. */
  contextsPerSession: number;
}

/** As much as can be read without a wait, where nobody asked for the whole history. */
const SAMPLE_BYTES = 8_000_000;
const MAX_SESSION_BYTES = 8 * SAMPLE_BYTES;

/** The requests that carried the instruction files. */
export const carriersOf = (rows: readonly Standing[]): number => sum(rows, ({ writes, reads }) => writes + reads);

export function sessionCount(conversations: readonly Conversation[]): number {
  return conversations.filter((it) => !it.agentType && standingOf(it).length > 0).length;
}

/** Undefined if no request had a known price. */
export function measure(conversations: readonly Conversation[]): Measured | undefined {
  const rows = conversations.flatMap(standingOf);
  const priced = rows.filter(({ isPriced }) => isPriced);
  const [requests, contexts, sessions] = [
    carriersOf(rows),
    sum(rows, (row) => row.contexts),
    sessionCount(conversations),
  ];
  const [usual] = [...grouped(priced, ({ model }) => model)].sort(([, a], [, b]) => carriersOf(b) - carriersOf(a));
  if (!usual || carriersOf(priced) === 0) return undefined;
  // A fork carries on its parent's context, and opens none.
  const requestsPerContext = requests / Math.max(1, contexts);
  const usdPerRequest = sum(priced, (row) => row.usdPerToken) / carriersOf(priced);
  return {
    pricing: {
      basis: 'history',
      model: usual[0],
      requestsPerContext,
      tokenFactor: tokenFactor(usual[0]),
      usdPerMillionTokens: MILLION * usdPerRequest * requestsPerContext,
    },
    sessionsPerDay: Math.max(1, sessions) / daysSpanned(rows.map(({ day }) => day)),
    contextsPerSession: Math.max(1, contexts) / Math.max(1, sessions),
  };
}

function measureLatest(site: Site, query: Query): Measured | undefined {
  let sessionsPerDay: number | undefined;
  const choose = (found: readonly Transcript[]): Transcript[] => {
    const writtenAt = (files: Transcript[]): number => Math.max(...files.map(({ stats }) => stats.mtimeMs));
    const sessions = [...grouped(found, ({ entry }) => entry.file.sessionId).values()]
      .map((files) => ({ files, at: writtenAt(files), bytes: sum(files, ({ stats }) => stats.size) }))
      .sort((a, b) => b.at - a.at);
    const sample: Transcript[] = [];
    let sampleBytes = 0;
    for (const { files, bytes } of sessions.filter((session) => session.bytes <= MAX_SESSION_BYTES)) {
      if (sampleBytes >= SAMPLE_BYTES) break;
      sample.push(...files);
      sampleBytes += bytes;
    }
    const days = daysSpanned(found.map(({ entry, stats }) => dayOf(entry.file.startedAt ?? stats.mtimeMs)));
    if (sample.length < found.length) sessionsPerDay = sessions.length / days;
    return sample;
  };
  const measured = withConversations(site, { ...query, choose }, measure);
  return measured && { ...measured, sessionsPerDay: sessionsPerDay ?? measured.sessionsPerDay };
}

/** From the project's latest sessions with one client. Writes nothing. */
export function measureProject(client: Recorder, site: Site): Measured | undefined {
  return measureLatest(site, { client: client.id, isReadOnly: true });
}

/** From the latest sessions in any project and client. */
export function measureEverywhere(place: Place): Measured | undefined {
  return measureLatest(siteOf(place), { all: true });
}
