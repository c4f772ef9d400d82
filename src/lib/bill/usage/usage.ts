import { savingIn } from '../../accounting/saving/saving.js';
import type { Place, Site } from '../../clients/client.js';
import { DEFAULT_CLIENT, findClient } from '../../clients/registry.js';
import { siteOf } from '../../clients/site.js';
import type { Conversation } from '../../conversations/conversation.js';
import { timeZoneKey } from '../../conversations/days.js';
import { type Query, searchedFolders, withConversationsInParallel } from '../../conversations/list.js';
import { resolvePaths } from '../../disk/paths.js';
import { formatCount, plural } from '../../text/display.js';
import { dollars } from '../../text/figures.js';
import { checksFor } from '../tune/tune.js';
import { adviceFor } from './advice.js';
import type { UsageReport } from './report.js';
import { countOf, type Row, rowsOf, type Tally } from './tally.js';
import { tallyThread } from './tally-thread.js';
import { type Totals, totalsOf } from './totals.js';

/** `since` is the first local day that counts, as `2026-12-01`. */
export type UsageOptions = Pick<Query, 'all' | 'client' | 'since' | 'configFolders'>;

const NO_PROJECT = 'unknown';
const LIST_PRICES = 'Money is at API list prices. A subscription is not billed by the token.';
/** A smaller gap is not worth a note. */
const MIN_NOTED_SHARE = { usd: 0.005, requests: 0.05 };

function rowsIn(conversation: Conversation): Row[] {
  const { contents } = findClient(conversation.client)?.history ?? DEFAULT_CLIENT.history;
  return conversation.remember('bill', timeZoneKey(), (thread) =>
    tallyThread(thread, contents, !!conversation.agentType),
  );
}

/** What the transcripts do not tell. */
function gapsIn(rows: readonly Row[], { totalUsd, requests, unrecordedUsd }: Totals): string[] {
  const isNoted = (usd: number): boolean => usd >= Math.max(0.005, (totalUsd ?? 0) * MIN_NOTED_SHARE.usd);
  const blind = countOf(rows, 'withUnrecordedInstructions');
  const which = blind === requests ? '' : ` in ${formatCount(blind)} of ${plural(requests, 'request')}`;
  return [
    blind > requests * MIN_NOTED_SHARE.requests &&
      `Instruction files are not measured${which}: older clients do not record them, so they count as system. "thrift audit" shows their size.`,
    isNoted(unrecordedUsd.output) &&
      `The total is low by at least ${dollars(unrecordedUsd.output)}: older clients record only the first few tokens of most replies.`,
    isNoted(unrecordedUsd.summaries) &&
      `The total leaves out about ${dollars(unrecordedUsd.summaries)} for writing compactions' summaries, which the client did not record.`,
  ].filter((note) => typeof note === 'string');
}

/** The report on these conversations. Without `all`, they are taken to be of the site's project. */
export function usageOf(
  conversations: readonly Conversation[],
  site: Site,
  options: UsageOptions,
): Omit<UsageReport, 'saving'> {
  const { all, since } = options;
  const here = site.mainRoot ?? site.cwd;
  const whole = conversations.map((conversation): Tally => {
    return { conversation, project: all ? (conversation.project ?? NO_PROJECT) : here, rows: rowsIn(conversation) };
  });
  const tallies = since ? whole.map((it) => ({ ...it, rows: it.rows.filter(({ day }) => day >= since) })) : whole;

  const reachesBack = rowsOf(whole).length > rowsOf(tallies).length;
  const totals = totalsOf(tallies, reachesBack ? since : undefined);
  const { advice, notes } = adviceFor(conversations, site, { since, project: all ? undefined : here }, totals.dayCount);
  return {
    project: all ? null : here,
    since: since ?? null,
    searchedFolders: [...new Set(searchedFolders(site, options).map(({ folder }) => folder))],
    ...totals,
    advice,
    notes: [...gapsIn(rowsOf(tallies), totals), ...notes, LIST_PRICES],
    warnings: [...site.disk.warnings],
  };
}

/** Where the money went, from the clients' own transcripts. It writes only its cache, and sends nothing. */
export async function readUsage(
  { cwd, env, ...options }: UsageOptions & Place,
  onProgress: (doneBytes: number, totalBytes: number) => void,
): Promise<UsageReport> {
  const site = siteOf({ cwd, env });
  const { meterPath } = resolvePaths({}, env);
  // Older conversations tell whether the period began with idle days.
  const query = { ...options, since: undefined };
  const report = await withConversationsInParallel(site, query, onProgress, (all) => ({
    ...usageOf(all, site, options),
    saving: savingIn(all, checksFor(all, site, { since: options.since }), { ...options, meterPath }),
  }));
  return { ...report, warnings: [...site.disk.warnings] };
}
