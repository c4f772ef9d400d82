// The changes to one client's settings: what each would have saved, and which of them to propose.
import type { SettingId } from '../../accounting/tuned.js';
import { ThriftError } from '../../base/errors.js';
import { type CacheLifetime, MIN_HELD_TOKENS } from '../../clients/tuning-format.js';
import { formatCount, plural } from '../../text/display.js';
import type { Effect, History, Variation } from './history.js';
import { LIFETIME_WORDS } from './overrides.js';
import type { Curve, Range, Saving, TuneChange } from './report.js';

export interface Scale {
  totalUsd: number;
  dayCount: number;
  /** A change that saves less at the low end is not proposed. */
  floorUsd: number;
}

/** What the user named, which is listed whatever it saves. */
export interface Named {
  compactAtTokens?: number;
  only?: readonly SettingId[];
}

export interface Finding {
  change: TuneChange;
  isListed: boolean;
}

const CHARTED_POINTS = [100, 130, 160, 180, 200, 225, 250, 275, 300, 350, 400, 450].map(
  (thousands) => thousands * 1000,
);
/** Published trials found no loss of quality from here up. */
const MIN_PROPOSED_TOKENS = 160_000;
/** A higher point loses less to compaction, so it is preferred while it keeps this much of the best saving. */
const KEPT_GAIN = 0.8;
const DAYS_PER_WEEK = 7;

const middleOf = ({ low, high }: Range): number => (low + high) / 2;

export function savingOf(savedUsd: Range, totalUsd: number): Saving {
  const shareOf = (usd: number): number => (totalUsd > 0 ? usd / totalUsd : 0);
  return { savedUsd, savedShare: { low: shareOf(savedUsd.low), high: shareOf(savedUsd.high) } };
}

function commandFor({ client }: History, id: SettingId, more = ''): string {
  const isByName = id === 'compaction' && client.tuning.compaction.caution;
  return `thrift tune --apply --only ${id}${isByName ? ` --client ${client.id}` : ''}${more}`;
}

function compactionChange(history: History, tokens: number, effect: Effect, scale: Scale): TuneChange {
  const { id, name, tuning } = history.client;
  const now = history.compactsAt.value;
  const instead = Number.isFinite(now) && now !== tokens ? `, not at ${formatCount(now)}` : '';
  const more = effect.moreCompactions;
  const perWeek = scale.dayCount >= DAYS_PER_WEEK ? (more / scale.dayCount) * DAYS_PER_WEEK : null;
  const inAll = `That is about ${plural(Math.round(more), 'more compaction')} in this history.`;
  const weekly =
    perWeek !== null && perWeek >= 0.5 && `That is about ${plural(Math.round(perWeek), 'more compaction')} a week.`;
  const remarks = [
    more >= 0.5 && (weekly || (perWeek === null ? inAll : 'That is less than one more compaction a week.')),
    tokens < MIN_PROPOSED_TOKENS &&
      `Under ${formatCount(MIN_PROPOSED_TOKENS)} tokens, an agent often loses money and its way.`,
    tokens > tuning.compaction.defaultTokens && `${name} still compacts earlier where its model's window is smaller.`,
    tuning.compaction.caution && `${tuning.compaction.caution} So it is set only with --client ${id}.`,
  ];
  return {
    id: 'compaction',
    client: id,
    message: `Have ${name} compact at ${formatCount(tokens)} tokens${instead}.`,
    command: commandFor(history, 'compaction', ` --compact-at ${tokens}`),
    remarks: remarks.filter((remark) => typeof remark === 'string'),
    ...savingOf(effect.savedUsd, scale.totalUsd),
    compactAtTokens: tokens,
    moreCompactionsPerWeek: perWeek,
  };
}

function pauseChange(history: History, { savedUsd, handoffs }: Effect, scale: Scale): TuneChange {
  const { id, name } = history.client;
  const context = `over ${formatCount(MIN_HELD_TOKENS)} tokens`;
  return {
    id: 'pause',
    client: id,
    message: `Have ${name} offer a fresh start when you return to ${context} and the cache has expired.`,
    command: commandFor(history, 'pause'),
    remarks:
      handoffs > 0
        ? [
            `The figure assumes that you accept at ${handoffs === 1 ? 'the one such return' : `all ${formatCount(handoffs)} such returns`}.`,
          ]
        : [],
    ...savingOf(savedUsd, scale.totalUsd),
  };
}

function cacheChange(history: History, cacheLifetime: CacheLifetime, { savedUsd }: Effect, scale: Scale): TuneChange {
  const { id, name } = history.client;
  const trade = {
    '1h': 'Writing to it costs more, and a short break no longer loses it.',
    '5m': 'Writing to it costs less, and a short break loses it.',
  };
  return {
    id: 'cache',
    client: id,
    message: `Have ${name} keep its cache for ${LIFETIME_WORDS[cacheLifetime]}.`,
    command: commandFor(history, 'cache'),
    remarks: [trade[cacheLifetime]],
    ...savingOf(savedUsd, scale.totalUsd),
    cacheLifetime,
  };
}

function requireUsable({ client: { name, tuning } }: History, tokens: number): void {
  const { minTokens, maxTokens } = tuning.compaction;
  if (tokens >= minTokens && tokens <= maxTokens) return;
  const limits = `from ${formatCount(minTokens)} to ${formatCount(maxTokens)} tokens`;
  throw new ThriftError(
    'invalid_number',
    `${name} takes a compaction point ${limits}; got ${tokens}. Give --compact-at one of those.`,
  );
}

interface Point {
  tokens: number;
  effect: Effect;
}

const gainOf = ({ effect }: Point): number => middleOf(effect.savedUsd);

/**
 * The highest point that keeps most of the best saving. Undefined if that is the point in force.
 *
 * @param gainedUsd what the point in force saves over the default. Without it, each run would propose one step more.
 */
function proposedPoint(points: readonly Point[], gainedUsd: number, floorUsd: number): Point | undefined {
  const worthwhile = points.filter(({ effect }) => effect.savedUsd.low >= floorUsd);
  const neededUsd = KEPT_GAIN * (Math.max(...worthwhile.map(gainOf)) + gainedUsd) - gainedUsd;
  return neededUsd > 0 ? worthwhile.findLast((point) => gainOf(point) >= neededUsd) : undefined;
}

function namedPoint(history: History, tokens: number): Point {
  requireUsable(history, tokens);
  const [effect] = history.effectsOf('named point', [{ compactAtTokens: tokens }]) as [Effect];
  return { tokens, effect };
}

function cacheFinding(history: History, scale: Scale): Finding[] {
  const now = history.cacheLifetime;
  if (!history.client.tuning.cache || !now) return [];
  const cacheLifetime = now === '5m' ? '1h' : '5m';
  const effects = history.effectsOf('cache', [{ cacheLifetime }], { cacheLifetime: now });
  return effects.map((effect) => ({
    change: cacheChange(history, cacheLifetime, effect, scale),
    isListed: effect.savedUsd.low >= scale.floorUsd,
  }));
}

export function examine(history: History, scale: Scale, named: Named): { findings: Finding[]; curve?: Curve } {
  const { client } = history;
  const inForceTokens = history.compactsAt.value;
  const lower = CHARTED_POINTS.filter((tokens) => tokens < inForceTokens);
  const unsetTokens = Math.max(inForceTokens, client.tuning.compaction.defaultTokens);
  const atPoints = [unsetTokens, ...lower].map((compactAtTokens) => ({ compactAtTokens }));
  const replayed = history.effectsOf('points', [{}, { holdsPauses: true }, ...atPoints]);
  const [asNow, held, unset, ...effects] = replayed as [Effect, Effect, Effect, ...Effect[]];
  const points = effects.map((effect, at): Point => ({ tokens: lower[at] ?? 0, effect }));

  const allowed = points.filter(({ tokens }) => tokens >= MIN_PROPOSED_TOKENS);
  const listed =
    named.compactAtTokens === undefined
      ? proposedPoint(allowed, Math.max(0, -middleOf(unset.savedUsd)), scale.floorUsd)
      : namedPoint(history, named.compactAtTokens);
  const chosen = listed ?? allowed.toSorted((a, b) => gainOf(b) - gainOf(a))[0];
  const findings = cacheFinding(history, scale);
  if (chosen)
    findings.push({ change: compactionChange(history, chosen.tokens, chosen.effect, scale), isListed: !!listed });
  if (client.hooks?.returns && !history.options.holdsPauses) {
    const isListed = held.savedUsd.low >= scale.floorUsd || named.only?.includes('pause') === true;
    findings.push({ change: pauseChange(history, held, scale), isListed });
  }

  const charted = new Map(
    [...points, ...(chosen ? [chosen] : [])].map(({ tokens, effect }) => [tokens, effect.costUsd]),
  );
  if (Number.isFinite(inForceTokens)) charted.set(inForceTokens, asNow.costUsd);
  const curve: Curve = {
    client: client.id,
    inForceTokens: Number.isFinite(inForceTokens) ? inForceTokens : null,
    proposedTokens: listed?.tokens ?? null,
    points: [...charted].sort(([a], [b]) => a - b).map(([atTokens, costUsd]) => ({ atTokens, costUsd })),
  };
  return { findings, curve: history.usd > 0 ? curve : undefined };
}

/** What these changes to one client would have saved at once. */
export function savedTogether(history: History, changes: readonly TuneChange[]): Range {
  const variation: Variation = {};
  for (const { id, compactAtTokens, cacheLifetime } of changes) {
    variation.compactAtTokens ??= compactAtTokens;
    variation.cacheLifetime ??= cacheLifetime;
    if (id === 'pause') variation.holdsPauses = true;
  }
  const baseline = { cacheLifetime: variation.cacheLifetime && history.cacheLifetime };
  return (history.effectsOf('together', [variation], baseline) as [Effect])[0].savedUsd;
}
