import path from 'node:path';
import { type Controls, isProjectOff, readControls } from '../accounting/controls.js';
import { MeterSummary } from '../accounting/meter/summary/meter-summary.js';
import {
  agentTallies,
  dayTallies,
  latestRows,
  meteredProjects,
  pairedRuns,
  projectTallies,
  type RowFilter,
} from '../accounting/meter/summary/queries.js';
import { NO_PROJECT } from '../accounting/meter/summary/tables.js';
import { addTallies, type Tally } from '../accounting/meter/summary/tally.js';
import { assumedPricing } from '../accounting/prices/pricing.js';
import { errorCode, errorMessage } from '../base/errors.js';
import { sum } from '../base/values.js';
import { stampOf, statOrNothing } from '../disk/files.js';
import { badLinesOf, type Progress } from '../disk/log-follower.js';
import { isInside, type ThriftPaths } from '../disk/paths.js';
import { memoryCollections } from '../memory/index/collections.js';
import { MemoryStore } from '../memory/memory-store.js';
import { plural } from '../text/display.js';
import { agentViews } from './agents.js';
import { chargesOf, estimateUsd, figuresOf } from './figures.js';
import { collectionsOf, describeInjected, memoryFacets, memoryPage } from './memories.js';
import { Owner } from './owner.js';
import { type Chosen, chooseProjects, type KnownProject, knownProjects } from './projects.js';
import type {
  AgentView,
  Frame,
  MemoryFacets,
  MemoryList,
  MemoryQuery,
  MemoryView,
  Narrowing,
  Overview,
  Page,
  PageRequest,
  Pricing,
  ProjectFigures,
  ReceiptView,
  Summary,
  TrendPoint,
} from './views.js';
import { filesBehind, UNATTRIBUTED } from './wording.js';

const TREND_DAYS = 30;

export interface PanelOptions {
  paths: ThriftPaths;
  /** Asked once, and only when money is shown, since it may read transcripts. */
  pricing?: () => Pricing;
  userHome?: string;
  /** Makes a reporter for a long first read. */
  progress?: (label: string) => Progress;
}

function shortened(file: string, userHome: string | undefined): string {
  return userHome && isInside(userHome, file) ? path.join('~', path.relative(userHome, file)) : file;
}

function skipped(lines: number, file: string): string[] {
  return lines === 0 ? [] : [`Skipped ${plural(lines, 'unreadable line')} in ${file}.`];
}

export function pageOf<Item>(items: readonly Item[], { offset, limit }: PageRequest): Page<Item> {
  return { items: items.slice(offset, offset + limit), offset, total: items.length };
}

/** The one model behind the subcommands, the TUI and the web page. Every call sees the files as they are now. */
export class Panel {
  readonly owner: Owner;
  private readonly paths: ThriftPaths;
  private readonly findPricing: () => Pricing;
  private knownPricing: Pricing | undefined;
  private readonly userHome: string | undefined;
  private readonly store: MemoryStore;
  private readonly meter: MeterSummary;

  constructor({ paths, pricing = assumedPricing, userHome, progress }: PanelOptions) {
    this.paths = paths;
    this.findPricing = pricing;
    this.userHome = userHome;
    this.store = new MemoryStore({ path: paths.storePath, onProgress: progress?.('Indexing memories') });
    this.meter = new MeterSummary(paths.meterPath, progress?.('Summing receipts'));
    this.owner = new Owner(this.store, paths.controlPath);
  }

  private get pricing(): Pricing {
    this.knownPricing ??= this.findPricing();
    return this.knownPricing;
  }

  /** Changes whenever one of the three files does. Cheap enough to poll. */
  revision(): string {
    const { storePath, meterPath, controlPath } = this.paths;
    const stats = [storePath, meterPath, controlPath].map(statOrNothing);
    return stats.map((file) => (file ? stampOf(file) : 'missing')).join('/');
  }

  summary(narrowing: Narrowing = {}): Summary {
    const { storePath, meterPath, controlPath } = this.paths;
    const { filter, chosen } = this.resolve(narrowing);
    const meter = this.meter.readSince(filter.since, (db) => ({
      tallies: agentTallies(db, filter),
      pairedRuns: pairedRuns(db, filter),
      badLines: badLinesOf(db).length,
    }));
    const store = this.store.read((db) => ({
      collections: collectionsOf(db, chosen),
      badLines: badLinesOf(db).length,
    }));
    const { controls, fault } = this.controls();
    const total = addTallies(meter.tallies.values());
    const figures = figuresOf(total);
    return {
      ...figures,
      charges: chargesOf(total),
      estimatedUsd: estimateUsd(this.pricing, figures.netSavedTokens),
      pricing: this.pricing,
      proxy: {
        requests: total.proxyRequests,
        pricedRequests: total.pricedRequests,
        costUsd: total.proxyCostUsd,
        savedUsd: total.proxySavedUsd,
      },
      pairedRuns: meter.pairedRuns,
      runsWithoutNet: total.runsWithoutNet,
      syntheticRuns: total.syntheticRuns,
      agents: meter.tallies.size,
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
    return { summary, files, trend: this.trend(narrowing) };
  }

  trend(narrowing: Narrowing = {}): TrendPoint[] {
    const { filter } = this.resolve(narrowing);
    const days = this.meter.readSince(filter.since, (db) => dayTallies(db, filter, TREND_DAYS));
    return days.map(([day, tally]) => ({ day, ...figuresOf(tally) }));
  }

  agents(narrowing: Narrowing = {}): AgentView[] {
    const { filter } = this.resolve(narrowing);
    const tallies = this.meter.readSince(filter.since, (db) => agentTallies(db, filter));
    return agentViews(tallies, this.store.read(memoryCollections), this.controls().controls, this.pricing);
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
    const tallies = this.meter.readSince(filter.since, (db) => projectTallies(db, filter));
    const { controls } = this.controls();
    const figuresFor = (keys: string[]): Omit<ProjectFigures, 'name' | 'path' | 'memoryCount' | 'lastAt' | 'off'> => {
      const figures = figuresOf(addTallies(keys.flatMap((key): Tally | [] => tallies.get(key) ?? [])));
      return { ...figures, estimatedUsd: estimateUsd(this.pricing, figures.netSavedTokens) };
    };
    const named = (chosen?.projects ?? this.knownProjects()).map(
      ({ name, ref, refs, meterKeys, memoryCount, lastAt }) => {
        const off = refs.some((each) => isProjectOff(controls, each, this.userHome));
        return { name, path: ref.path, ...figuresFor(meterKeys), memoryCount, lastAt, off };
      },
    );
    const rest = {
      name: UNATTRIBUTED,
      path: null,
      ...figuresFor([NO_PROJECT]),
      memoryCount: 0,
      lastAt: null,
      off: false,
    };
    return [...named.sort((a, b) => b.netSavedTokens - a.netSavedTokens), ...(tallies.has(NO_PROJECT) ? [rest] : [])];
  }

  /** What surrounds every view of a live face. */
  frame(): Frame {
    const { controls, fault } = this.controls();
    const projects = this.projects().map(({ name, path, off }) => ({ name, key: path ?? UNATTRIBUTED, off }));
    return { killSwitch: controls.killSwitch, controlsFault: fault, pricing: this.pricing, projects };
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

  /** Newest first. */
  receipts(query: Narrowing & PageRequest): Page<ReceiptView> {
    const { offset, limit } = query;
    const { filter } = this.resolve(query);
    const { rows, total } = this.meter.read((db) => latestRows(db, filter, offset, limit));
    const ids = rows.flatMap((row) => row.memoryIds ?? []);
    const describe = this.store.read((db) => describeInjected(db, ids));
    // thrift-memory 0.0.7 names every surface but MCP.
    const items = rows.map((row) => ({ ...row, via: row.via ?? 'mcp', memories: (row.memoryIds ?? []).map(describe) }));
    return { items, offset, total };
  }

  close(): void {
    this.store.index.close();
    this.meter.close();
  }

  private knownProjects(): KnownProject[] {
    const { projectsOff } = this.controls().controls;
    return knownProjects(this.store.read(memoryCollections), this.meter.read(meteredProjects), projectsOff);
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
