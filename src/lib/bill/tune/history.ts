// One client's conversations, replayed under the settings in force and under changes to them.
import path from 'node:path';
import { remembered, sum } from '../../base/values.js';
import type { ClientWith, Site } from '../../clients/client.js';
import { siteOf } from '../../clients/site.js';
import { type CacheLifetime, type InForce, MIN_HELD_TOKENS } from '../../clients/tuning-format.js';
import { timeZoneKey } from '../../conversations/days.js';
import { resolvePaths } from '../../disk/paths.js';
import { hashText } from '../../text/fingerprint.js';
import { type Bounds, boundsFrom } from '../replay/assumptions.js';
import { replay, type Scenario } from '../replay/replay.js';
import { courseOf } from '../replay/steps.js';
import { isMain, type Outline, type Session } from './outline.js';
import type { Range } from './report.js';

export type TunedClient = ClientWith<'tuning'>;

/** What differs from the settings in force. */
export interface Variation {
  compactAtTokens?: number;
  cacheLifetime?: CacheLifetime;
  holdsPauses?: boolean;
}

export interface Effect {
  costUsd: Range;
  savedUsd: Range;
  moreCompactions: number;
  handoffs: number;
}

const RECENT_SESSIONS = 10;

/** A replay less the recording. */
type Difference = [harshUsd: number, mildUsd: number, moreCompactions: number, handoffs: number];

export const rangeOf = (one: number, other: number): Range => ({
  low: Math.min(one, other),
  high: Math.max(one, other),
});

/** A site at which only the user's own settings count. */
export function outsideProjects(site: Site): Site {
  return { ...site, cwd: resolvePaths({}, site.env).home, gitRoot: undefined, mainRoot: undefined };
}

export class History {
  readonly bounds: Bounds;
  readonly ownCompactions: number;
  readonly usd: number;
  /** The last few sessions, which stand for those to come, the latest first. */
  readonly #recent: Outline[];
  readonly #sites = new Map<string, Site>();
  readonly #points = new Map<string, InForce<number>>();

  constructor(
    readonly client: TunedClient,
    readonly sessions: readonly Session[],
    readonly site: Site,
    readonly options: { since?: string; holdsPauses: boolean },
  ) {
    const own = sessions.filter(isMain);
    const aftermaths = own.flatMap(({ outline }) => outline.aftermaths);
    this.bounds = boundsFrom(aftermaths);
    this.ownCompactions = aftermaths.length;
    this.usd = sum(sessions, ({ outline }) => outline.usd);
    this.#recent = own
      .map(({ outline }) => outline)
      .sort((a, b) => b.endedAt - a.endedAt)
      .slice(0, RECENT_SESSIONS);
  }

  /** In the user's own settings, for the model now in use. */
  get compactsAt(): InForce<number> & { value: number } {
    const { compaction } = this.client.tuning;
    const [usual] = this.#recent.toSorted((a, b) => b.usd - a.usd);
    const found = compaction.inForce(outsideProjects(this.site), usual?.models[0], usual?.windowTokens);
    return { ...found, value: found.value ?? compaction.defaultTokens };
  }

  get cacheLifetime(): CacheLifetime | undefined {
    return this.client.tuning.cache?.inForce(outsideProjects(this.site)).value ?? this.#recent[0]?.lastCacheLifetime;
  }

  siteOf({ conversation: { startFolder = '' } }: Session): Site {
    const known = this.#sites.get(startFolder);
    if (known) return known;
    const site = path.isAbsolute(startFolder)
      ? siteOf({ cwd: startFolder, env: this.site.env })
      : outsideProjects(this.site);
    this.#sites.set(startFolder, site);
    return site;
  }

  /**
   * @param name under which the results are kept for the next run.
   * @param baseline what the savings are counted beyond, if it is not just the settings in force.
   */
  effectsOf(name: string, variations: readonly Variation[], baseline: Variation = {}): Effect[] {
    const all = [baseline, ...variations];
    const key = hashText(JSON.stringify([all, this.bounds, this.options, timeZoneKey()]));
    const differences = this.sessions
      .map((session) => this.#differencesOf(session, name, all, key))
      .filter((own) => own.length > 0);
    const total = (variation: number, part: 0 | 1 | 2 | 3): number =>
      sum(differences, (own) => own[variation]?.[part] ?? 0);
    return variations.map((_, index) => {
      const more = (part: 0 | 1 | 2 | 3): number => total(index + 1, part) - total(0, part);
      return {
        costUsd: rangeOf(this.usd + total(index + 1, 0), this.usd + total(index + 1, 1)),
        savedUsd: rangeOf(0 - more(0), 0 - more(1)),
        moreCompactions: more(2),
        handoffs: more(3),
      };
    });
  }

  #differencesOf(session: Session, name: string, variations: readonly Variation[], key: string): Difference[] {
    const { requests, models } = session.outline;
    if (requests === 0 || !variations.some((variation) => this.#scenarioOf(session, variation))) return [];
    const { harsh, mild } = this.bounds;
    const { since } = this.options;
    const inForce = models.map((model) => this.#inForce(session, model));
    return session.conversation.remember(name, [key, inForce], (thread) => {
      const scenarios = variations.map((variation) => this.#scenarioOf(session, variation));
      const course = courseOf(thread, since);
      const recordedUsd = replay(course, {}, mild).usd;
      return scenarios.map((scenario): Difference => {
        if (!scenario) return [0, 0, 0, 0];
        const [atWorst, atBest] = [replay(course, scenario, harsh), replay(course, scenario, mild)];
        const compactions = (atWorst.moreCompactions + atBest.moreCompactions) / 2;
        return [atWorst.usd - recordedUsd, atBest.usd - recordedUsd, compactions, atBest.handoffs];
      });
    });
  }

  /** Undefined where the conversation would go as it was recorded. */
  #scenarioOf(session: Session, variation: Variation): Scenario | undefined {
    const { hooks, history } = this.client;
    const { models, peakTokens } = session.outline;
    const points = models.map((model) => [model, this.#pointOf(session, model, variation.compactAtTokens)] as const);
    // The cache's setting and the hold do not reach a sub-agent.
    const cacheLifetime = isMain(session) ? variation.cacheLifetime : undefined;
    const isHeld =
      (variation.holdsPauses ?? this.options.holdsPauses) && isMain(session) && peakTokens > MIN_HELD_TOKENS;
    if (!cacheLifetime && !isHeld && points.every(([, point]) => point > peakTokens)) return undefined;
    return {
      compactAt: Object.fromEntries(points),
      cacheLifetime,
      handsOffAfterMs: isHeld ? hooks?.returns?.minAwayMs : undefined,
      uncachedSummaries: history?.contents.uncachedSummaryRequests,
    };
  }

  #inForce(session: Session, model: string): InForce<number> {
    const { compaction } = this.client.tuning;
    const { windowTokens } = session.outline;
    const key = `${windowTokens} ${model} ${session.conversation.startFolder}`;
    return remembered(this.#points, key, () => compaction.inForce(this.siteOf(session), model, windowTokens));
  }

  #pointOf(session: Session, model: string, wantedTokens: number | undefined): number {
    const { value = this.client.tuning.compaction.defaultTokens, isProjects, isModels } = this.#inForce(session, model);
    if (wantedTokens === undefined || isProjects) return value;
    return isModels ? Math.min(value, wantedTokens) : wantedTokens;
  }
}
