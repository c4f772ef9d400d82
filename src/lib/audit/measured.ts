// How the user really works, to take the place of assumptions in the audit and the panel.
import type { Pricing } from '../accounting/prices/pricing.js';
import { pricingOf, standingOf } from '../accounting/prices/requests.js';
import { grouped, sum } from '../base/values.js';
import type { Site } from '../clients/client.js';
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

export function sessionCount(conversations: readonly Conversation[]): number {
  return conversations.filter((it) => !it.agentType && standingOf(it).length > 0).length;
}

/** Undefined if no request had a known price. */
export function measure(conversations: readonly Conversation[]): Measured | undefined {
  const rows = conversations.flatMap(standingOf);
  const pricing = pricingOf(rows);
  if (!pricing) return undefined;
  const contexts = sum(rows, (row) => row.contexts);
  const sessions = sessionCount(conversations);
  return {
    pricing,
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
