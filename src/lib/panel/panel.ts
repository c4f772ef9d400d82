import path from 'node:path';
import { type Controls, readControls } from '../accounting/controls.js';
import { MeterSummary } from '../accounting/meter/summary/meter-summary.js';
import { agentTallies, dayTallies, latestRows, pairedRuns } from '../accounting/meter/summary/queries.js';
import { addTallies, emptyTally } from '../accounting/meter/summary/tally.js';
import { errorMessage } from '../base/errors.js';
import { sum } from '../base/values.js';
import { stampOf, statOrNothing } from '../disk/files.js';
import { badLinesOf, type Progress } from '../disk/log-follower.js';
import { isInside, type ThriftPaths } from '../disk/paths.js';
import { type Collection, memoryCollections } from '../memory/index/collections.js';
import { MemoryStore } from '../memory/memory-store.js';
import { plural } from '../text/display.js';
import { chargesOf, estimateUsd, figuresOf, pricingFor } from './figures.js';
import { describeInjected, memoryFacets, memoryPage } from './memories.js';
import { Owner } from './owner.js';
import type {
  AgentView,
  MemoryFacets,
  MemoryList,
  MemoryQuery,
  MemoryView,
  Overview,
  Page,
  PageRequest,
  Pricing,
  ReceiptView,
  Summary,
  TrendPoint,
} from './views.js';
import { filesBehind } from './wording.js';

const TREND_DAYS = 30;

export interface PanelOptions {
  paths: ThriftPaths;
  pricing?: Pricing;
  userHome?: string;
  /** Makes a reporter for a long first read. */
  progress?: (label: string) => Progress;
}

function memoriesByAgent(collections: readonly Collection[]): Map<string, number> {
  return new Map(
    collections.flatMap(({ owner, records }) => (owner.agentId && records ? [[owner.agentId, records]] : [])),
  );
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
  private readonly paths: ThriftPaths;
  private readonly pricing: Pricing;
  private readonly userHome: string | undefined;
  private readonly store: MemoryStore;
  private readonly meter: MeterSummary;

  constructor({ paths, pricing = pricingFor(), userHome, progress }: PanelOptions) {
    this.paths = paths;
    this.pricing = pricing;
    this.userHome = userHome;
    this.store = new MemoryStore({ path: paths.storePath, onProgress: progress?.('Indexing memories') });
    this.meter = new MeterSummary(paths.meterPath, progress?.('Summing receipts'));
    this.owner = new Owner(this.store, paths.controlPath);
  }

  /** Changes whenever one of the three files does. Cheap enough to poll. */
  revision(): string {
    const { storePath, meterPath, controlPath } = this.paths;
    const stats = [storePath, meterPath, controlPath].map(statOrNothing);
    return stats.map((file) => (file ? stampOf(file) : 'missing')).join('/');
  }

  /** @param since only rows from this time on. */
  summary(since?: number): Summary {
    const { storePath, meterPath, controlPath } = this.paths;
    const meter = this.meter.readSince(since, (db) => ({
      tallies: agentTallies(db),
      pairedRuns: pairedRuns(db),
      badLines: badLinesOf(db).length,
    }));
    const store = this.store.read((db) => ({ collections: memoryCollections(db), badLines: badLinesOf(db).length }));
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

  overview(): Overview {
    const summary = this.summary();
    const files = filesBehind(summary).map((file) => ({ ...file, path: shortened(file.path, this.userHome) }));
    return { summary, files, trend: this.trend() };
  }

  trend(): TrendPoint[] {
    return this.meter.read((db) => dayTallies(db, TREND_DAYS)).map(([day, tally]) => ({ day, ...figuresOf(tally) }));
  }

  /** Every agent that has a receipt, a limit or a memory. Largest net saving first. */
  agents(since?: number): AgentView[] {
    const tallies = this.meter.readSince(since, agentTallies);
    const memories = memoriesByAgent(this.store.read(memoryCollections));
    const { agentBudgets, mutedAgents } = this.controls().controls;
    const agents = [...new Set([...tallies.keys(), ...agentBudgets.keys(), ...mutedAgents, ...memories.keys()])];
    return agents
      .map((agentId) => {
        const tally = tallies.get(agentId) ?? emptyTally();
        const figures = figuresOf(tally);
        return {
          agentId,
          ...figures,
          estimatedUsd: estimateUsd(this.pricing, figures.netSavedTokens),
          proxySavedUsd: tally.pricedRequests > 0 ? tally.proxySavedUsd : null,
          budget: agentBudgets.get(agentId) ?? null,
          disabled: mutedAgents.has(agentId),
          memoryCount: memories.get(agentId) ?? 0,
        };
      })
      .sort(
        (a, b) =>
          b.netSavedTokens - a.netSavedTokens || b.savedTokens - a.savedTokens || (a.agentId < b.agentId ? -1 : 1),
      );
  }

  agentPage({ offset, limit }: PageRequest): Page<AgentView> {
    const agents = this.agents();
    return { items: agents.slice(offset, offset + limit), offset, total: agents.length };
  }

  memories(query: MemoryQuery): Page<MemoryView> {
    return this.store.read((db) => memoryPage(db, this.meter, query));
  }

  memoryFacets(): MemoryFacets {
    return this.store.read(memoryFacets);
  }

  /** For a live view, whose chosen project may lose its last memory at any time. */
  memoryList(query: MemoryQuery): MemoryList {
    const facets = this.memoryFacets();
    const isGone = query.project !== undefined && !facets.projects.some(({ path }) => path === query.project);
    return { facets, ...(isGone ? { items: [], offset: 0, total: 0 } : this.memories(query)) };
  }

  /** Newest first. */
  receipts({ offset, limit }: PageRequest): Page<ReceiptView> {
    const { rows, total } = this.meter.read((db) => latestRows(db, offset, limit));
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
