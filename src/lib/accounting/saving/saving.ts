// The one answer to whether Thrift pays. The panel, its summary and `thrift usage` all show it.
import { sum } from '../../base/values.js';
import type { Conversation } from '../../conversations/conversation.js';
import { dayOf } from '../../conversations/days.js';
import { statOrNothing } from '../../disk/files.js';
import { MeterSummary } from '../meter/summary/meter-summary.js';
import { meteredProjects, projectTallies } from '../meter/summary/queries.js';
import { addTallies, chargedIn, netIn, type Tally } from '../meter/summary/tally.js';
import { MILLION } from '../prices/pricing.js';
import { pricingOf } from '../prices/requests.js';
import { Prices } from './prices.js';
import { billOf, isSpentIn, type Spending, spendingOf } from './spending.js';

export interface SavingSource {
  id: 'tune' | 'slim' | 'unload' | 'added';
  /** Negative for a cost. Null if a price is unknown. */
  usd: number | null;
  /** `measured` starts from sessions as they were billed. `estimated` is counted tokens at a usual price. */
  basis: 'measured' | 'estimated';
  /** Each counted once in its context. Absent for `tune`. */
  tokens?: number;
}

export interface Saving {
  /** The sum of the sources. */
  netUsd: number | null;
  sources: SavingSource[];
  /** Of what the bill would have been without Thrift. Null without a bill. */
  share: number | null;
  /** What was billed from the local day `since` on, which is the first with both Thrift and a transcript. */
  billUsd: number | null;
  since: string | null;
  /** The part of `netUsd` that the share leaves out, because no transcript has its day or its project. */
  unbilledUsd: number;
}

/** What `thrift tune` found in the sessions since it changed a client's settings. */
interface Tuned {
  since: string;
  savedUsd: { low: number };
}

export interface Books {
  meter: MeterSummary;
  prices: Prices;
  /** What counts: the meter's keys for the projects, or else all, and their transcripts. */
  meterKeys: readonly string[] | undefined;
  spending: readonly Spending[];
  tuned: readonly Tuned[];
}

function sourcesOf(tallies: ReadonlyMap<string, Tally>, { prices, tuned }: Books): SavingSource[] {
  const total = addTallies(tallies.values());
  const estimated = (id: SavingSource['id'], tokensIn: (tally: Tally) => number): SavingSource[] =>
    tokensIn(total) === 0
      ? []
      : [{ id, usd: prices.usd(tallies, tokensIn), basis: 'estimated', tokens: tokensIn(total) }];
  const tune: SavingSource = { id: 'tune', usd: sum(tuned, ({ savedUsd }) => savedUsd.low), basis: 'measured' };
  return [
    ...(tuned.length > 0 ? [tune] : []),
    ...estimated('slim', ({ creditedTokens, unloadedTokens }) => creditedTokens - unloadedTokens),
    ...estimated('unload', ({ unloadedTokens }) => unloadedTokens),
    ...estimated('added', (tally) => -chargedIn(tally)),
  ];
}

export function savingOf(books: Books): Saving {
  const { meter, prices, meterKeys, spending, tuned } = books;
  const talliesOf = (projects: readonly string[] | undefined, since: number): Map<string, Tally> =>
    meter.readSums((db) => projectTallies(db, { projects, since }), since);
  const sources = sourcesOf(talliesOf(meterKeys, prices.since), books);
  const netUsd = sources.some(({ usd }) => usd === null) ? null : sum(sources, ({ usd }) => usd ?? 0);

  // Clients delete old transcripts, and newer ones may be from before Thrift. A share needs both sides.
  const sessions = spending.flatMap((project) => project.sessions);
  const billed = prices.metered.filter(
    ({ key, ref }) => (meterKeys?.includes(key) ?? true) && spending.some((it) => isSpentIn(it, ref)),
  );
  const [firstBilled] = sessions.flatMap(({ days }) => days.map(([day]) => day)).sort();
  const [firstUsed] = [...billed.map(({ firstAt }) => dayOf(firstAt)), ...tuned.map(({ since }) => since)].sort();
  const since = firstBilled && firstUsed && [firstBilled, firstUsed, dayOf(prices.since)].sort().at(-1);
  const billUsd = since ? billOf(sessions, since) : null;
  if (!since || !billUsd || netUsd === null)
    return { netUsd, sources, share: null, billUsd, since: null, unbilledUsd: 0 };

  const tallies = talliesOf(
    billed.map(({ key }) => key),
    Math.max(prices.since, Date.parse(`${since}T00:00`)),
  );
  const savedUsd = (prices.usd(tallies, netIn) ?? 0) + sum(tuned, (it) => it.savedUsd.low);
  return { netUsd, sources, share: shareOfBill(savedUsd, billUsd), billUsd, since, unbilledUsd: netUsd - savedUsd };
}

/** A loss is a share of the bill that holds it, and a saving one of the bill that would have come. */
const shareOfBill = (savedUsd: number, billUsd: number): number => savedUsd / (billUsd + Math.max(0, savedUsd));

/** For the projects of these conversations or, with `all`, for every row of the meter. Null if Thrift did nothing. */
export function savingIn(
  conversations: readonly Conversation[],
  tuned: readonly Tuned[],
  { meterPath, all, since }: { meterPath: string; all?: boolean; since?: string },
): Saving | null {
  if (tuned.length === 0 && !statOrNothing(meterPath)) return null;
  const meter = new MeterSummary(meterPath);
  try {
    const spending = spendingOf(conversations);
    const prices = new Prices(meter.readSums(meteredProjects), spending, since ? Date.parse(`${since}T00:00`) : 0);
    const own = prices.metered.filter(({ ref }) => spending.some((project) => isSpentIn(project, ref)));
    const saving = savingOf({ meter, prices, meterKeys: all ? undefined : own.map(({ key }) => key), spending, tuned });
    return saving.sources.length > 0 ? saving : null;
  } finally {
    meter.close();
  }
}

/** What these conversations would have saved with so many tokens fewer, summed over all their requests. */
export function replayedSaving(
  conversations: readonly Conversation[],
  tokens: number,
): Pick<Saving, 'netUsd' | 'share'> {
  const spending = spendingOf(conversations);
  const pricing = pricingOf(spending.flatMap(({ standing }) => standing));
  const billUsd = billOf(spending.flatMap(({ sessions }) => sessions));
  if (!pricing?.usdPerMillionTokens || !billUsd) return { netUsd: null, share: null };
  const netUsd = (tokens * pricing.usdPerMillionTokens) / MILLION / pricing.requestsPerContext;
  return { netUsd, share: netUsd / billUsd };
}
