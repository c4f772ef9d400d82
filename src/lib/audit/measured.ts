// How the user really works, to take the place of assumptions in the audit and the panel.
import { MILLION, type Pricing } from '../accounting/prices/pricing.js';
import { tokenFactor } from '../accounting/prices/token-factor.js';
import { sum } from '../base/values.js';
import { type Found, findTranscripts, type TallyOptions, tallyTranscripts } from '../bill/usage/tallies.js';
import { carriersOf, countOf, grouped, rowsOf, sessionCount, type TranscriptTally } from '../bill/usage/tally.js';
import type { Place, Site } from '../clients/client.js';
import { clientsWith } from '../clients/registry.js';
import { siteOf } from '../clients/site.js';
import { dayOf, daysSpanned } from '../conversations/days.js';
import { isOfProject, projectFolders, type Recorder, withStart } from '../conversations/sessions.js';

export interface Measured {
  pricing: Pricing;
  sessionsPerDay: number;
  /** Each compaction and sub-agent adds one. */
  contextsPerSession: number;
}

/** As much as can be read without a wait, where nobody asked for the whole history. */
const SAMPLE_BYTES = 8_000_000;
const MAX_SESSION_BYTES = 8 * SAMPLE_BYTES;

/** Undefined if no request had a known price. */
export function measure(tallies: readonly TranscriptTally[]): Measured | undefined {
  const rows = rowsOf(tallies);
  const priced = rows.filter(({ isPriced }) => isPriced);
  const [requests, contexts, sessions] = [carriersOf(rows), countOf(rows, 'contexts'), sessionCount(tallies)];
  const [usual] = [...grouped(priced, ({ model }) => model)].sort(([, a], [, b]) => carriersOf(b) - carriersOf(a));
  if (!usual || carriersOf(priced) === 0) return undefined;
  // A fork carries on its parent's context, and opens none.
  const requestsPerContext = requests / Math.max(1, contexts);
  const usdPerRequest = countOf(priced, 'standingUsdPerToken') / carriersOf(priced);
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

function measureLatest(found: readonly Found[], site: Site, options: TallyOptions = {}): Measured | undefined {
  const writtenAt = (files: Found[]): number => files.reduce((last, { stats }) => Math.max(last, stats.mtimeMs), 0);
  const sessions = [...grouped(found, ({ file }) => file.sessionId).values()]
    .map((files) => ({ files, at: writtenAt(files), bytes: sum(files, ({ stats }) => stats.size) }))
    .sort((a, b) => b.at - a.at);
  const sample: Found[] = [];
  let sampleBytes = 0;
  for (const { files, bytes } of sessions.filter((session) => session.bytes <= MAX_SESSION_BYTES)) {
    if (sampleBytes >= SAMPLE_BYTES) break;
    sample.push(...files);
    sampleBytes += bytes;
  }
  const measured = measure(tallyTranscripts(sample, site, options));
  if (!measured || sample.length === found.length) return measured;
  const days = daysSpanned(found.map(({ file, stats }) => dayOf(file.startedAt ?? stats.mtimeMs)));
  return { ...measured, sessionsPerDay: sessions.length / days };
}

/** From the project's latest sessions with one client. Writes nothing. */
export function measureProject(client: Recorder, site: Site): Measured | undefined {
  const folders = projectFolders(site);
  const own = findTranscripts([client], site, folders).flatMap((found) => {
    try {
      const file = withStart(client, found.file);
      return isOfProject(client, file, folders) ? [{ ...found, file }] : [];
    } catch {
      return [];
    }
  });
  return measureLatest(own, site);
}

/** From the latest sessions in any project and client. */
export function measureEverywhere(place: Place): Measured | undefined {
  const site = siteOf(place);
  return measureLatest(findTranscripts(clientsWith('history'), site), site, { cacheName: 'latest' });
}
