// What the settings really saved: the sessions since, as billed, against a replay under the settings before.
import type { TunedEntry } from '../../accounting/tuned.js';
import { sum } from '../../base/values.js';
import type { Site } from '../../clients/client.js';
import type { Thread } from '../../conversations/conversation.js';
import { dayOf, timeZoneKey } from '../../conversations/days.js';
import { resolvePaths } from '../../disk/paths.js';
import { PENDING_MS } from '../../session/carry/pending.js';
import { lastHoldOf } from '../../session/pause/holds.js';
import { plural } from '../../text/display.js';
import { dollars, fromTo, HALF_CENT, percent } from '../../text/figures.js';
import { replay, type Scenario } from '../replay/replay.js';
import { type Course, courseOf, withHandoff } from '../replay/steps.js';
import { draftsWithout } from './apply.js';
import { type History, outsideProjects, rangeOf } from './history.js';
import { isMain, type Session } from './outline.js';
import type { Saving, SavingCheck } from './report.js';
import { savingOf } from './settings.js';

/** A client that has no point of its own for a model compacts when the window is about this full. */
const FULL_SHARE = 0.835;

/** Each session with those that went on from it after a hold, in order. */
function chainsOf(sessions: readonly Session[], site: Site): Session[][] {
  const { home } = resolvePaths({}, site.env);
  const chains: Session[][] = [];
  const waiting = new Map<Session[], number>();
  for (const session of sessions.toSorted((a, b) => a.outline.startedAt - b.outline.startedAt)) {
    const { conversation, outline } = session;
    const goesOnFrom = ([chain, heldAt]: [Session[], number]): boolean =>
      outline.startedAt >= heldAt &&
      outline.startedAt - heldAt <= PENDING_MS &&
      chain[0]?.conversation.startFolder === conversation.startFolder;
    const mayGoOn = isMain(session) && outline.beginsWithRecord;
    const [chain = []] = (mayGoOn && [...waiting].find(goesOnFrom)) || [];
    if (chain.length === 0) chains.push(chain);
    chain.push(session);
    waiting.delete(chain);
    const heldAt = isMain(session) ? lastHoldOf(home, conversation.sessionId)?.at : undefined;
    if (heldAt !== undefined && heldAt > outline.endedAt) waiting.set(chain, heldAt);
  }
  return chains;
}

function scenarioBefore(history: History, chain: readonly Session[], entries: readonly TunedEntry[]): Scenario {
  const [first] = chain as [Session];
  const { tuning, transcript } = history.client;
  const site = history.siteOf(first);
  const before = draftsWithout(site, entries);
  // A setting that came after these sessions had begun earns nothing from them.
  const later = entries.filter(({ at }) => chain.every(({ outline }) => outline.startedAt < at));
  const cached = entries.find((entry) => entry.id === 'cache' && !later.includes(entry));
  const setBefore = cached && tuning.cache?.inForce(before.preview(outsideProjects(site))).value;
  // The lifetime is proposed only where the sessions had the other one.
  const lifetime = cached && (setBefore ?? (cached.value === '1h' ? '5m' : '1h'));
  const peakTokens = Math.max(...chain.map(({ outline }) => outline.peakTokens));
  const pointsAt = (at: Site): Record<string, number> => {
    const pointOf = (model: string): number => {
      const assumed = first.outline.windowTokens ?? transcript?.windowTokens(model, at.env) ?? Infinity;
      const window = peakTokens > assumed ? undefined : assumed;
      const usual = Math.min(tuning.compaction.defaultTokens, FULL_SHARE * (window ?? Infinity));
      return tuning.compaction.inForce(at, model, window).value ?? usual;
    };
    return Object.fromEntries(chain.flatMap(({ outline }) => outline.models).map((model) => [model, pointOf(model)]));
  };
  return {
    compactAt: pointsAt(before.preview(site)),
    recordedAt: pointsAt(draftsWithout(site, later).preview(site)),
    cacheLifetime: isMain(first) ? lifetime : undefined,
    uncachedSummaries: history.client.history?.contents.uncachedSummaryRequests,
  };
}

/** The replay less the bill, harshly and mildly. A session that began before `startAt` only lends its context. */
function savedIn(history: History, chain: readonly Session[], scenario: Scenario, startAt: number): [number, number] {
  const { bounds, options } = history;
  const [last, ...earlier] = chain.toReversed() as [Session, ...Session[]];
  const courseFor = ({ outline }: Session, thread: Thread): Course => {
    const course = courseOf(thread, options.since);
    if (outline.startedAt < startAt) for (const step of course.steps) step.isCounted = false;
    return course;
  };
  const inputs = [
    scenario,
    bounds,
    startAt,
    options.since,
    timeZoneKey(),
    earlier.map((it) => it.conversation.writtenAt),
  ];
  return last.conversation.remember('check', inputs, (thread) => {
    let course = courseFor(last, thread);
    for (const session of earlier) course = withHandoff(courseFor(session, session.conversation.read()), course);
    const billedUsd = replay(course, {}, bounds.mild).usd;
    return [
      replay(course, scenario, bounds.harsh).usd - billedUsd,
      replay(course, scenario, bounds.mild).usd - billedUsd,
    ];
  });
}

function verdictOn({ savedUsd, savedShare }: Saving, undo: string): string {
  const { low, high } = savedUsd;
  if (Math.max(-low, high) < HALF_CENT) return 'The settings have made no difference yet.';
  if (high < 0)
    return `That is a loss of ${fromTo({ low: -high, high: -low }, dollars)} against your old settings. "${undo}" restores them.`;
  if (low < 0)
    return `Against your old settings, that is between a loss of ${dollars(-low)} and a saving of ${dollars(high)}.`;
  return `That is ${fromTo(savedUsd, dollars)} less than under your old settings, a saving of ${fromTo(savedShare, percent)}.`;
}

/** @param entries those of the client that still stand. Undefined until a session has begun under them. */
export function checkSaving(history: History, entries: readonly TunedEntry[]): SavingCheck | undefined {
  const { client, site } = history;
  const startAt = Math.min(...entries.map(({ at }) => at));
  const isNew = ({ outline }: Session): boolean => outline.startedAt >= startAt && outline.requests > 0;
  const tuned = history.sessions.filter(isNew);
  const billedUsd = sum(tuned, ({ outline }) => outline.usd);
  if (billedUsd === 0) return undefined;

  const saved = chainsOf(history.sessions, site)
    .filter((chain) => chain.some(isNew))
    .map((chain) => savedIn(history, chain, scenarioBefore(history, chain, entries), startAt));
  const savedUsd = rangeOf(
    sum(saved, ([harsh]) => harsh),
    sum(saved, ([, mild]) => mild),
  );
  const saving = savingOf(savedUsd, billedUsd + (savedUsd.low + savedUsd.high) / 2);

  const since = dayOf(startAt);
  const sessions = tuned.filter(isMain).length;
  const billed = `Since you tuned ${client.name} on ${since}, ${plural(sessions, 'session')} cost ${dollars(billedUsd)}.`;
  const message = `${billed} ${verdictOn(saving, `thrift tune --undo --client ${client.id}`)}`;
  return { client: client.id, since, sessions, billedUsd, ...saving, isLoss: savedUsd.high <= -HALF_CENT, message };
}
