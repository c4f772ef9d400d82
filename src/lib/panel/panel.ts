import path from 'node:path';
import { type Controls, isProjectOff, readControls } from '../accounting/controls.js';
import { MeterSummary } from '../accounting/meter/summary/meter-summary.js';
import {
  agentCount,
  agentTallies,
  dayTallies,
  meteredProjects,
  pairedRuns,
  projectTallies,
  type RowFilter,
} from '../accounting/meter/summary/queries.js';
import { NO_PROJECT } from '../accounting/meter/summary/tables.js';
import { addTallies, netIn } from '../accounting/meter/summary/tally.js';
import { Prices, type Repricing } from '../accounting/saving/prices.js';
import { savingOf } from '../accounting/saving/saving.js';
import { billOf, type Spending } from '../accounting/saving/spending.js';
import { errorCode, errorMessage } from '../base/errors.js';
import { sum } from '../base/values.js';
import type { Place } from '../clients/client.js';
import { dayOf } from '../conversations/days.js';
import { stampOf, statOrNothing } from '../disk/files.js';
import { badLinesOf, type Progress } from '../disk/log-follower.js';
import { isInside, type ThriftPaths } from '../disk/paths.js';
import { memoryCollections } from '../memory/index/collections.js';
import { MemoryStore } from '../memory/memory-store.js';
import type { MemoryRecord } from '../memory/store/record.js';
import { plural } from '../text/display.js';
import { agentViews } from './agents.js';
import { Bills } from './bill/bills.js';
import type { Scope } from './bill/reading.js';
import { History } from './explain/history.js';
import { chargesOf, figuresOf } from './figures.js';
import { collectionsOf, memoryFacets, memoryPage, memoryViews } from './memories.js';
import { Owner } from './owner.js';
import { pageOf } from './pages.js';
import { type Chosen, chooseProjects, type KnownProject, knownProjects } from './projects.js';
import { topicViews, withContent } from './topics.js';
import { findingId, Upkeep } from './upkeep.js';
import type {
  AgentView,
  BillState,
  Figures,
  FindingView,
  Frame,
  MemoryFacets,
  MemoryList,
  MemoryQuery,
  MemoryView,
  Narrowing,
  Overview,
  Page,
  PageRequest,
  ProjectFigures,
  Summary,
  TopicView,
  TrendPoint,
} from './views.js';
import { filesBehind, UNATTRIBUTED } from './wording.js';

const TREND_DAYS = 30;

export interface PanelOptions {
  paths: ThriftPaths;
  reprice?: Repricing;
  userHome?: string;
  /** Where the clients' transcripts are found. Without it, the overview has no bill. */
  place?: Place;
  /** Whether to read the transcripts again as time passes. */
  isLive?: boolean;
  /** Makes a reporter for a long first read. */
  progress?: (label: string) => Progress;
}

function shortened(file: string, userHome: string | undefined): string {
  return userHome && isInside(userHome, file) ? path.join('~', path.relative(userHome, file)) : file;
}

function skipped(lines: number, file: string): string[] {
  return lines === 0 ? [] : [`Skipped ${plural(lines, 'unreadable line')} in ${file}.`];
}

/** The one model behind the subcommands, the TUI and the web page. Every call sees the files as they are now. */
export class Panel {
  readonly owner: Owner;
  readonly upkeep: Upkeep;
  readonly history: History;
  private readonly bills: Bills | undefined;
  private readonly paths: ThriftPaths;
  private readonly reprice: Repricing | undefined;
  private readonly userHome: string | undefined;
  private readonly store: MemoryStore;
  private readonly meter: MeterSummary;

  constructor({ paths, reprice, userHome, place, isLive = false, progress }: PanelOptions) {
    this.paths = paths;
    this.reprice = reprice;
    this.bills = place && new Bills(place, isLive);
    this.userHome = userHome;
    this.store = new MemoryStore({ path: paths.storePath, onProgress: progress?.('Indexing memories') });
    this.meter = new MeterSummary(paths.meterPath, progress?.('Summing receipts'));
    this.owner = new Owner(this.store, paths.controlPath);
    const view = { store: this.store, project: () => undefined, now: Date.now, userHome, meterPath: paths.meterPath };
    this.upkeep = new Upkeep({ ...view, dataHome: paths.home }, this.owner);
    this.history = new History(
      this.store,
      this.meter,
      (narrowing) => this.resolve(narrowing).filter,
      () => this.knownProjects(),
      (narrowing) => this.spendingIn(narrowing),
      this.bills,
    );
  }

  /** Reads the transcripts, without which money is priced by assumption and has no bill beside it. */
  async load(narrowing: Narrowing, onProgress: Progress): Promise<void> {
    await this.bills?.load(() => this.scopeOf(narrowing), onProgress);
  }

  /** Changes whenever one of the three files does, the bill was read or a memory expired. Cheap enough to poll. */
  revision(): string {
    const { storePath, meterPath, controlPath } = this.paths;
    const stats = [storePath, meterPath, controlPath].map(statOrNothing);
    return [
      ...stats.map((file) => (file ? stampOf(file) : 'missing')),
      this.bills?.readings,
      this.upkeep.isReviewDue,
    ].join('/');
  }

  summary(narrowing: Narrowing = {}): Summary {
    const { storePath, meterPath, controlPath } = this.paths;
    const { filter, chosen } = this.resolve(narrowing);
    const meter = this.meter.readSums(
      (db) => ({
        tallies: projectTallies(db, filter),
        agents: agentCount(db, filter),
        pairedRuns: pairedRuns(db, filter),
        badLines: badLinesOf(db).length,
      }),
      filter.since,
    );
    const store = this.store.read((db) => ({
      collections: collectionsOf(db, chosen),
      badLines: badLinesOf(db).length,
    }));
    const { controls, fault } = this.controls();
    const total = addTallies(meter.tallies.values());
    const prices = this.pricesSince(filter.since);
    const spending = this.spendingIn(narrowing);
    const tuned = this.bill(narrowing).checks ?? [];
    return {
      saving: savingOf({ meter: this.meter, prices, meterKeys: filter.projects, spending, tuned }),
      ...figuresOf(total),
      charges: chargesOf(total),
      estimatedUsd: prices.usd(meter.tallies, netIn),
      pricing: prices.of([...meter.tallies.keys()]),
      proxy: {
        requests: total.proxyRequests,
        pricedRequests: total.pricedRequests,
        costUsd: total.proxyCostUsd,
        savedUsd: total.proxySavedUsd,
      },
      pairedRuns: meter.pairedRuns,
      runsWithoutNet: total.runsWithoutNet,
      syntheticRuns: total.syntheticRuns,
      agents: meter.agents,
      memoryCount: sum(store.collections, ({ records }) => records),
      killSwitch: controls.killSwitch,
      projectsOff: controls.projectsOff.map((project) => project.path),
      controlsFault: fault,
      warnings: [...skipped(meter.badLines, meterPath), ...skipped(store.badLines, storePath)],
      paths: { storePath, meterLogPath: meterPath, controlPath },
    };
  }

  overview(narrowing: Narrowing = {}): Overview {
    const summary = this.summary(narrowing);
    const files = filesBehind(summary).map((file) => ({ ...file, path: shortened(file.path, this.userHome) }));
    return { summary, files, trend: this.trend(narrowing), bill: this.bill(narrowing) };
  }

  trend(narrowing: Narrowing = {}): TrendPoint[] {
    const { filter } = this.resolve(narrowing);
    const days = this.meter.readSums((db) => dayTallies(db, filter, TREND_DAYS), filter.since);
    return days.map(([day, tally]) => ({ day, ...figuresOf(tally) }));
  }

  agents(narrowing: Narrowing = {}): AgentView[] {
    const { filter } = this.resolve(narrowing);
    const tallies = this.meter.readSums((db) => agentTallies(db, filter), filter.since);
    return agentViews(
      tallies,
      this.store.read(memoryCollections),
      this.controls().controls,
      this.pricesSince(filter.since),
    );
  }

  /** Agents first, then hooks. */
  agentPage(query: Narrowing & PageRequest): Page<AgentView> {
    return pageOf(
      this.agents(query).sort((a, b) => a.kind.localeCompare(b.kind)),
      query,
    );
  }

  /** Largest net saving first, and last the rows that name no project. Together they add up to the summary. */
  projects(narrowing: Narrowing = {}): ProjectFigures[] {
    const { filter, chosen } = this.resolve(narrowing);
    const tallies = this.meter.readSums((db) => projectTallies(db, filter), filter.since);
    const { controls } = this.controls();
    const prices = this.pricesSince(filter.since);
    const figuresFor = (keys: string[]): Figures & Pick<ProjectFigures, 'estimatedUsd'> => {
      const own = new Map([...tallies].filter(([key]) => keys.includes(key)));
      return { ...figuresOf(addTallies(own.values())), estimatedUsd: prices.usd(own, netIn) };
    };
    const billIn = (spending: readonly Spending[]): number | null =>
      billOf(
        spending.flatMap(({ sessions }) => sessions),
        dayOf(prices.since),
      );
    const named = (chosen?.projects ?? this.knownProjects()).map(
      ({ name, ref, refs, meterKeys, spending, memoryCount, lastAt }) => {
        const off = refs.some((each) => isProjectOff(controls, each, this.userHome));
        return { name, path: ref.path, billUsd: billIn(spending), ...figuresFor(meterKeys), memoryCount, lastAt, off };
      },
    );
    const rest = {
      name: UNATTRIBUTED,
      path: null,
      billUsd: billIn(chosen?.projects.length ? [] : this.spendingIn({ project: UNATTRIBUTED })),
      ...figuresFor([NO_PROJECT]),
      memoryCount: 0,
      lastAt: null,
      off: false,
    };
    return [
      ...named.sort((a, b) => b.netSavedTokens - a.netSavedTokens || (b.billUsd ?? 0) - (a.billUsd ?? 0)),
      ...(tallies.has(NO_PROJECT) || rest.billUsd ? [rest] : []),
    ];
  }

  /** What surrounds every view of a live face. */
  frame(): Frame {
    // Every view needs the projects' prices kept current.
    this.bills?.of({});
    const { controls, fault } = this.controls();
    const projects = this.projects().map(({ name, path, off }) => ({ name, key: path ?? UNATTRIBUTED, off }));
    return { killSwitch: controls.killSwitch, controlsFault: fault, projects };
  }

  switchProject(nameOrPath: string, isOff: boolean): void {
    for (const { refs } of chooseProjects(this.knownProjects(), nameOrPath).projects)
      this.owner.setProjectOff(refs, isOff, this.userHome);
  }

  memories(query: MemoryQuery): Page<MemoryView> {
    const { chosen } = this.resolve(query);
    return this.store.read((db) => memoryPage(db, this.meter, query, chosen));
  }

  memoryFacets(): MemoryFacets {
    return this.store.read(memoryFacets);
  }

  /** For a live view, whose chosen project may lose its last memory at any time. */
  memoryList(query: MemoryQuery): MemoryList {
    const facets = this.memoryFacets();
    try {
      return { facets, ...this.memories(query) };
    } catch (error) {
      if (errorCode(error) === 'unknown_project') return { facets, items: [], offset: 0, total: 0 };
      throw error;
    }
  }

  /** A period keeps the findings about memories that were changed in it. */
  review(query: Narrowing & PageRequest): Page<FindingView> {
    const folders = this.resolve(query).chosen?.projects.flatMap(({ refs }) => refs.map((ref) => ref.path));
    const isWanted = ({ project, updatedAt }: MemoryRecord): boolean =>
      (!folders || folders.includes(project?.path ?? '')) && updatedAt >= (query.since ?? 0);
    const page = pageOf(
      this.upkeep.findings().filter(({ memories }) => memories.some(isWanted)),
      query,
    );
    const items = page.items.map((finding) => {
      const memories = this.store.read((db) =>
        memoryViews(
          db,
          this.meter,
          finding.memories.map(({ id }) => id),
        ),
      );
      return { id: findingId(finding), kind: finding.kind, reason: finding.reason, memories };
    });
    return { ...page, items };
  }

  topics(query: Narrowing & PageRequest): Page<TopicView> {
    const projects = this.resolve(query).chosen?.projects ?? this.knownProjects();
    const page = pageOf(
      this.meter.readSums((db) => topicViews(db, projects, query.since), query.since),
      query,
    );
    return { ...page, items: page.items.map(withContent) };
  }

  close(): void {
    this.store.index.close();
    this.meter.close();
    this.bills?.close();
  }

  private bill(narrowing: Narrowing): BillState {
    return this.bills?.of(this.scopeOf(narrowing)) ?? { checks: [] };
  }

  private scopeOf(narrowing: Narrowing): Scope {
    const spending = narrowing.project === undefined ? undefined : this.spendingIn(narrowing);
    return {
      projects: spending?.map(({ project }) => project.path),
      since: narrowing.since ? dayOf(narrowing.since) : undefined,
    };
  }

  private spendingIn(narrowing: Narrowing): Spending[] {
    const all = this.bills?.spending ?? [];
    if (narrowing.project === UNATTRIBUTED) return all.filter(({ project }) => project.path === '');
    return this.resolve(narrowing).chosen?.projects.flatMap(({ spending }) => spending) ?? all;
  }

  private pricesSince(since: number | undefined): Prices {
    return new Prices(this.meter.readSums(meteredProjects), this.bills?.spending ?? [], since, this.reprice);
  }

  private knownProjects(): KnownProject[] {
    const { projectsOff } = this.controls().controls;
    return knownProjects(
      this.store.read(memoryCollections),
      this.meter.readSums(meteredProjects),
      projectsOff,
      this.bills?.spending,
    );
  }

  private resolve({ project, since }: Narrowing): { filter: RowFilter; chosen?: Chosen } {
    const chosen = project === undefined ? undefined : chooseProjects(this.knownProjects(), project);
    return { filter: { since, projects: chosen?.meterKeys }, chosen };
  }

  /** A damaged file must not hide the figures, least of all from the person who has to repair it. */
  private controls(): { controls: Controls; fault?: string } {
    try {
      return { controls: readControls(this.paths.controlPath) };
    } catch (error) {
      const controls: Controls = {
        killSwitch: false,
        agentBudgets: new Map(),
        mutedAgents: new Set(),
        projectsOff: [],
      };
      return { controls, fault: errorMessage(error) };
    }
  }
}
