import { readUnloaded, UNLOADED_VERSION, type UnloadedEntry, unloadedFile } from '../../accounting/ledger/unloaded.js';
import { MILLION } from '../../accounting/prices/pricing.js';
import { historyOf } from '../../audit/history.js';
import { reportedPath } from '../../audit/names.js';
import { hasHistory } from '../../audit/standing/observed.js';
import type { Offers } from '../../audit/standing/offers.js';
import { surveyPlace } from '../../audit/survey.js';
import { ThriftError } from '../../base/errors.js';
import { sum } from '../../base/values.js';
import type { ClientId, Place, Site } from '../../clients/client.js';
import { siteOf } from '../../clients/site.js';
import { isInForce } from '../../clients/switch.js';
import { withConversations } from '../../conversations/list.js';
import { editEntries } from '../../disk/entries-file.js';
import { statOrNothing } from '../../disk/files.js';
import { resolvePaths } from '../../disk/paths.js';
import { claimProject, findProject } from '../../disk/project.js';
import { Drafts } from '../drafts.js';
import { setExcluded } from './git-files.js';
import { followMove } from './moved.js';
import type { Unloadable, UnloadReport } from './report.js';
import { type Candidate, findUnused, type Unused } from './unused.js';

export interface UnloadOptions extends Place {
  client?: ClientId;
  minSessions: number;
  /** Names. Empty for all. */
  only: readonly string[];
  offers?: Offers;
}

export interface UnloadPlan {
  report: UnloadReport;
  /** Switches off those of the report's items, and reports on them alone. */
  apply(chosen: readonly Unloadable[]): UnloadReport;
}

const projectOf = (site: Site): string => site.mainRoot ?? site.cwd;
const homeOf = (site: Site): string => resolvePaths({}, site.env).home;
const entriesOf = (site: Site): UnloadedEntry[] => followMove(readUnloaded(homeOf(site)), site, projectOf(site));
const briefly = ({ client, kind, name, savedTokens }: UnloadedEntry): Unloadable => ({
  client,
  kind,
  name,
  tokens: savedTokens,
});

function switchedOff(site: Site, client: ClientId | undefined): Unloadable[] {
  const disk = site.disk.fresh();
  return entriesOf(site)
    .filter((entry) => entry.project === projectOf(site) && entry.client === (client ?? entry.client))
    .filter((entry) => isInForce(disk, entry.switch))
    .map(briefly);
}

function requireKnown(only: readonly string[], known: readonly { name: string }[], what: string): void {
  const unknown = only.find((name) => !known.some((item) => item.name === name));
  if (unknown !== undefined)
    throw new ThriftError('unknown_name', `Nothing named "${unknown}" ${what}. Run "thrift unload" for the names.`);
}

function switchOff(site: Site, groups: readonly { unused: Unused; chosen: Candidate[] }[]): UnloadedEntry[] {
  return editEntries(unloadedFile(homeOf(site)), UNLOADED_VERSION, (save) => {
    const earlier = entriesOf(site);
    const drafts = new Drafts(site.disk);
    const disk = site.disk.fresh();
    const isNewFile = (file: string): boolean =>
      !statOrNothing(file) || earlier.some((entry) => entry.switch.file === file && entry.isNewFile);
    const projectId = claimProject(findProject(projectOf(site))).id;
    const added = groups.flatMap(({ unused, chosen }) => {
      // The saving is shared out, since it may be less than the sum.
      const share = unused.savingOf(chosen) / (sum(chosen, ({ tokens }) => tokens ?? 0) || 1);
      return chosen
        .filter((candidate) => !isInForce(disk, candidate.switch))
        .map(
          ({ tokens, ...candidate }): UnloadedEntry => ({
            ...candidate,
            client: unused.client.id,
            project: projectOf(site),
            projectId,
            folder: site.cwd,
            at: Date.now(),
            savedTokens: Math.round((tokens ?? 0) * share),
            reversal: drafts.set(candidate.switch),
            isNewFile: isNewFile(candidate.switch.file),
          }),
        );
    });
    // An item that the user switched on again by hand must not be credited twice.
    const again = new Set(added.map((entry) => JSON.stringify(entry.switch)));
    // The record comes first: a switch that it lacks could not be undone, and one that failed to be set does no harm.
    save([...earlier.filter((entry) => !again.has(JSON.stringify(entry.switch))), ...added]);
    for (const entry of added) if (entry.isNewFile) setExcluded(site, entry.switch.file, true);
    drafts.save();
    return added;
  });
}

function emptyReport(site: Site, { minSessions, client }: UnloadOptions): UnloadReport {
  const lists = { clients: [], items: [], spared: [], applied: [], restored: [], warnings: [] };
  return { root: site.cwd, minSessions, ...lists, switchedOff: switchedOff(site, client) };
}

/** What every request here pays for and no recent session used. Writes only the cache. */
export function planUnload(options: UnloadOptions): UnloadPlan {
  const { site, loadings } = surveyPlace(options);
  const found = loadings
    .flatMap(({ client, ...loading }) => {
      if (!hasHistory(client) || client.id !== (options.client ?? client.id)) return [];
      return withConversations(site, { client: client.id }, (conversations) => {
        const unused = findUnused(site, { ...loading, client }, conversations, options);
        const perMillion = unused.candidates.length > 0 ? historyOf(conversations, MILLION).monthlyCostUsd : null;
        return unused.hasTargets ? [{ unused, perMillion }] : [];
      });
    })
    .map(({ unused, perMillion }) => {
      const usdOf = (tokens: number | null): number | null =>
        tokens === null || perMillion === null ? null : (tokens * perMillion) / MILLION;
      return { unused, usdOf };
    });
  const spared = found.flatMap(({ unused }) =>
    unused.spared.map(({ kind, name, tokens, reason }) => ({ client: unused.client.id, kind, name, tokens, reason })),
  );
  const candidates = found.flatMap(({ unused }) => unused.candidates);
  const refused = spared.find(({ name }) => options.only.includes(name) && !candidates.some((it) => it.name === name));
  if (refused) throw new ThriftError('spared', `${refused.name} stays on: ${refused.reason}. Leave it out of --only.`);
  requireKnown(options.only, candidates, 'is unused here');

  const choose = (isChosen: (client: ClientId, candidate: Candidate) => boolean) =>
    found.map((it) => ({ ...it, chosen: it.unused.candidates.filter((one) => isChosen(it.unused.client.id, one)) }));
  const reportOn = (groups: ReturnType<typeof choose>): UnloadReport => ({
    ...emptyReport(site, options),
    clients: groups.map(({ unused: { client, sessions, savingOf }, chosen, usdOf }) => {
      const savedTokens = chosen.length > 0 ? savingOf(chosen) : 0;
      const hasEnoughSessions = sessions >= options.minSessions;
      return {
        id: client.id,
        name: client.name,
        sessions,
        hasEnoughSessions,
        savedTokens,
        monthlyUsd: usdOf(savedTokens),
      };
    }),
    items: groups.flatMap(({ unused, chosen, usdOf }) =>
      chosen
        .toSorted((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0))
        .map(({ kind, name, tokens, switch: { file } }) => ({
          ...{ client: unused.client.id, kind, name, tokens },
          ...{ monthlyUsd: usdOf(tokens), settingsFile: reportedPath(site, file) },
        })),
    ),
    spared,
    warnings: [...site.disk.warnings],
  });

  return {
    report: reportOn(choose((_, { name }) => options.only.length === 0 || options.only.includes(name))),
    apply(items) {
      const groups = choose((id, one) =>
        items.some((it) => it.client === id && it.kind === one.kind && it.name === one.name),
      );
      const report = reportOn(groups);
      const applied = items.length > 0 ? switchOff(site, groups).map(briefly) : [];
      return { ...report, applied, switchedOff: switchedOff(site, options.client) };
    },
  };
}

/** Takes back this project's switches, and leaves every other setting as it is now. */
export function undoUnload(options: UnloadOptions): UnloadReport {
  const site = siteOf(options);
  const { only, client } = options;
  const isWanted = (entry: UnloadedEntry): boolean =>
    entry.project === projectOf(site) &&
    entry.client === (client ?? entry.client) &&
    (only.length === 0 || only.includes(entry.name));
  const known = entriesOf(site).filter(isWanted);
  requireKnown(only, known, 'is switched off here');
  if (known.length === 0) return emptyReport(site, options);

  const restored = editEntries(unloadedFile(homeOf(site)), UNLOADED_VERSION, (save) => {
    const entries = entriesOf(site);
    const wanted = entries.filter(isWanted);
    const drafts = new Drafts(site.disk);
    for (const entry of wanted.toReversed()) drafts.takeBack(entry.switch, entry.reversal);
    const made = wanted.filter(({ isNewFile }) => isNewFile).map((entry) => entry.switch.file);
    drafts.save(made);
    // A file that the user has added to stays private.
    for (const file of made) if (!statOrNothing(file)) setExcluded(site, file, false);
    save(entries.filter((entry) => !isWanted(entry)));
    return wanted.map(briefly);
  });
  return { ...emptyReport(site, options), restored };
}
