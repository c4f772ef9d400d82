// The one list of changes that would have saved money. `tune`, `usage` and the panel all show it.
import { holdsPauses, type TunedEntry } from '../../accounting/tuned.js';
import { ThriftError } from '../../base/errors.js';
import { sum } from '../../base/values.js';
import type { ClientId, Site } from '../../clients/client.js';
import { clientsWith, DEFAULT_CLIENT, findClient } from '../../clients/registry.js';
import type { Conversation } from '../../conversations/conversation.js';
import { dayOf, daysSpanned } from '../../conversations/days.js';
import { statOrNothing } from '../../disk/files.js';
import { formatCount, plural } from '../../text/display.js';
import { MIN_OWN_COMPACTIONS } from '../replay/assumptions.js';
import { isSetting, stands, tunedIn } from './apply.js';
import { checkSaving } from './check.js';
import { History, type TunedClient } from './history.js';
import { isMain, type Session, sessionOf } from './outline.js';
import { projectChanges } from './project-advice.js';
import type { Saving, TuneChange, TuneReport } from './report.js';
import { examine, type Named, type Scale, savedTogether, savingOf } from './settings.js';

export interface TuneOptions extends Named {
  /** The first local day that counts, as `2026-12-01`. */
  since?: string;
  client?: ClientId;
  /** The folder that all the conversations are taken to be of. Default: each one's own. */
  project?: string;
}

/** Less is not worth a change. */
const MIN_SAVING = { usd: 0.5, share: 0.02 };
/** Fewer requests support no proposal, and fewer sessions or days only a doubtful one. */
const LITTLE = { requests: 30, sessions: 5, days: 7 };

/** For a client that warns against it, the compaction point is set only when the user names that client. */
export function isApplicable(change: TuneChange, named: ClientId | undefined): boolean {
  const isByName = change.id === 'compaction' && findClient(change.client)?.tuning?.compaction.caution !== undefined;
  return isSetting(change) && (!isByName || named === change.client);
}

/** Those with a history, and for a change that needs none, those that are on this machine. */
function clientsFor(sessions: readonly Session[], site: Site, { client: named }: TuneOptions): TunedClient[] {
  const isHere = ({ id, setup }: TunedClient): boolean =>
    sessions.some(({ conversation }) => conversation.client === id) ||
    (!!setup && !!statOrNothing(setup.configFiles(site).folder));
  const found = clientsWith('tuning').filter((client) => (named ? client.id === named : isHere(client)));
  return found.length > 0 || named ? found : [DEFAULT_CLIENT];
}

/** A record or a settings file that cannot be used must not hide the rest of the report. */
function orWarning<Value>(site: Site, work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ThriftError)) throw error;
    site.disk.warnings.add(error.message);
    return undefined;
  }
}

function scaleOf(sessions: readonly Session[], since: string | undefined): Scale & { requests: number } {
  const outlines = sessions.map(({ outline }) => outline);
  const totalUsd = sum(outlines, ({ usd }) => usd);
  const requests = sum(outlines, (outline) => outline.requests);
  const days = outlines.flatMap((outline) => outline.days);
  const beganIdle =
    since && days.length > 0 && outlines.some(({ startedAt }) => startedAt > 0 && dayOf(startedAt) < since);
  const floorUsd = requests < LITTLE.requests ? Infinity : Math.max(MIN_SAVING.usd, MIN_SAVING.share * totalUsd);
  return { totalUsd, requests, floorUsd, dayCount: daysSpanned(beganIdle ? [since, ...days] : days) };
}

class Tuning {
  readonly sessions: Session[];
  readonly scale: Scale & { requests: number };
  readonly entries: TunedEntry[];
  readonly histories: History[];

  constructor(
    conversations: readonly Conversation[],
    readonly site: Site,
    readonly options: TuneOptions,
  ) {
    const { since } = options;
    this.sessions = conversations.map((conversation) => sessionOf(conversation, since));
    this.scale = scaleOf(this.sessions, since);
    this.entries = orWarning(site, () => tunedIn(site).filter((entry) => stands(site, entry))) ?? [];
    this.histories = clientsFor(this.sessions, site, options).map((client) => {
      const own = this.sessions.filter(({ conversation }) => conversation.client === client.id);
      return new History(client, own, site, { since, holdsPauses: holdsPauses(this.entries, client.id) });
    });
  }

  list(): Pick<TuneReport, 'changes' | 'rejected' | 'curves' | 'notes'> {
    const { scale, options } = this;
    const examined = this.histories.map((history) => examine(history, scale, options));
    const inProject = projectChanges(this.sessions, this.site, { ...scale, ...options });
    const isWanted = ({ id }: TuneChange): boolean => !options.only?.length || options.only.some((one) => one === id);
    const findings = [...examined.flatMap((it) => it.findings), ...inProject.findings]
      .filter(({ change }) => isWanted(change))
      .sort((a, b) => b.change.savedUsd.low - a.change.savedUsd.low);
    const hasHistory = ({ client }: TuneChange): boolean =>
      this.histories.some((it) => it.client.id === client && it.usd > 0);
    return {
      changes: findings.flatMap(({ change, isListed }) => (isListed ? change : [])),
      rejected: findings.flatMap(({ change, isListed }) => (!isListed && hasHistory(change) ? change : [])),
      curves: examined.flatMap(({ curve }) => curve ?? []),
      notes: inProject.notes,
    };
  }

  together(changes: readonly TuneChange[]): Saving | null {
    const settings = changes.filter((change) => isApplicable(change, this.options.client));
    if (settings.length < 2 || this.scale.totalUsd === 0) return null;
    const saved = this.histories.map((history) =>
      savedTogether(
        history,
        settings.filter(({ client }) => client === history.client.id),
      ),
    );
    return savingOf({ low: sum(saved, ({ low }) => low), high: sum(saved, ({ high }) => high) }, this.scale.totalUsd);
  }

  checks(): TuneReport['checks'] {
    return this.histories.flatMap((history) => {
      const own = this.entries.filter(({ client }) => client === history.client.id);
      return (own.length > 0 && orWarning(this.site, () => checkSaving(history, own))) || [];
    });
  }

  /** What must be said beside the figures. */
  caveats(sessionCount: number, { changes, curves }: Pick<TuneReport, 'changes' | 'curves'>): string[] {
    const { requests, dayCount, totalUsd } = this.scale;
    if (requests < LITTLE.requests) return [];
    const unpriced = requests - sum(this.sessions, ({ outline }) => outline.pricedRequests);
    const renewing = this.histories.filter(
      ({ client, usd }) =>
        usd > 0 &&
        changes.some((change) => change.client === client.id && (change.id === 'compaction' || change.id === 'pause')),
    );
    const basisOf = ({ client, ownCompactions, bounds: { mild, harsh } }: History): string => {
      const source =
        ownCompactions >= MIN_OWN_COMPACTIONS
          ? `your own ${plural(ownCompactions, 'compaction')}`
          : 'published sessions';
      const reread = `${formatCount(mild.rereadTokens)} to ${formatCount(harsh.rereadTokens)} tokens`;
      return `For ${client.name}, each new context pays for its summary or handoff, a new cache, and ${reread} read again, going by ${source}.`;
    };
    const isBelowRecorded = renewing.some(({ client, usd }) => {
      const curve = curves.find((one) => one.client === client.id);
      const now = curve?.points.find(({ atTokens }) => atTokens === curve.inForceTokens);
      return now !== undefined && now.costUsd.high < (1 - MIN_SAVING.share) * usd;
    });
    const notes = [
      totalUsd > 0 &&
        (sessionCount < LITTLE.sessions || dayCount < LITTLE.days) &&
        'This is little history, so your next weeks may differ.',
      unpriced > 0 && `The figures leave out ${plural(unpriced, 'request')} to models with no known price.`,
      isBelowRecorded &&
        'The savings count only beyond your present settings, which would have cost less than the recorded bill.',
      ...renewing.map(basisOf),
      renewing.length > 0 && 'A replay cannot see quality: with a smaller context, an agent may work better or worse.',
    ];
    return notes.filter((note) => typeof note === 'string');
  }
}

export const hasLittleHistory = ({ requests }: Pick<TuneReport, 'requests'>): boolean => requests < LITTLE.requests;

/** The ranked list alone, which is quicker than the whole report. */
export function proposalsFor(
  conversations: readonly Conversation[],
  site: Site,
  options: TuneOptions,
): Pick<TuneReport, 'changes' | 'notes'> {
  return new Tuning(conversations, site, options).list();
}

/** What the settings really saved, alone. It reads nothing where none was made. */
export function checksFor(
  conversations: readonly Conversation[],
  site: Site,
  options: TuneOptions = {},
): TuneReport['checks'] {
  return orWarning(site, () => tunedIn(site))?.length ? new Tuning(conversations, site, options).checks() : [];
}

/** The report on these conversations. It changes no setting. */
export function tuneOf(conversations: readonly Conversation[], site: Site, options: TuneOptions = {}): TuneReport {
  const tuning = new Tuning(conversations, site, options);
  const { requests, dayCount, totalUsd } = tuning.scale;
  const sessions = tuning.sessions.filter((session) => isMain(session) && session.outline.requests > 0).length;
  const isPriced = requests === 0 || tuning.sessions.some(({ outline }) => outline.pricedRequests > 0);
  const { changes, rejected, curves, notes } = tuning.list();
  return {
    since: options.since ?? null,
    dayCount,
    sessions,
    requests,
    totalUsd: isPriced ? totalUsd : null,
    changes,
    rejected,
    together: tuning.together(changes),
    curves,
    checks: tuning.checks(),
    applied: [],
    restored: [],
    left: [],
    notes: [...tuning.caveats(sessions, { changes, curves }), ...notes],
    warnings: [...site.disk.warnings],
  };
}
