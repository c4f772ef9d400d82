// What the subcommands, the TUI and the web page show. Types only, so that the page can import them.
import type { NumberedRow, PairedRuns, RecallCount } from '../accounting/meter/summary/queries.js';
import type { Charge } from '../accounting/meter/summary/tally.js';
import type { MemoryRecord, Scope } from '../memory/store/record.js';

export interface Figures {
  /** Text kept out of contexts, less all that Thrift put in. Negative when Thrift cost more than it saved. */
  netSavedTokens: number;
  creditedTokens: number;
  chargedTokens: number;
  /** Receipts. The four figures below are their sums, against loading everything in scope. */
  runs: number;
  baselineTokens: number;
  injectedTokens: number;
  savedTokens: number;
  savingsRatio: number;
  highPressureRuns: number;
}

/** What a net token is taken to be worth. */
export interface Pricing {
  model: string;
  requestsPerContext: number;
  tokenFactor: number;
  /** Null when the model's price is unknown. */
  usdPerMillionTokens: number | null;
}

export interface ProxyFigures {
  requests: number;
  /** The requests whose usage and price are known. The two sums cover only these. */
  pricedRequests: number;
  costUsd: number;
  savedUsd: number;
}

export interface PanelPaths {
  storePath: string;
  meterLogPath: string;
  controlPath: string;
}

export interface Summary extends Figures {
  /** What `chargedTokens` is made of. */
  charges: Record<Charge, number>;
  estimatedUsd: number | null;
  pricing: Pricing;
  proxy: ProxyFigures;
  pairedRuns: PairedRuns;
  runsWithoutNet: number;
  syntheticRuns: number;
  agents: number;
  memoryCount: number;
  killSwitch: boolean;
  /** The folders of the projects that `thrift off` holds for. */
  projectsOff: string[];
  /** Why the owner's limits cannot be read. Nothing is injected while that lasts. */
  controlsFault?: string;
  warnings: string[];
  paths: PanelPaths;
}

export interface TrendPoint extends Figures {
  /** A UTC day, as YYYY-MM-DD. */
  day: string;
}

export interface AgentView extends Figures {
  agentId: string;
  estimatedUsd: number | null;
  /** Null unless it sent priced requests through the proxy. Negative for a loss. */
  proxySavedUsd: number | null;
  budget: number | null;
  /** Muted. */
  disabled: boolean;
  memoryCount: number;
}

export interface MemoryView extends MemoryRecord, RecallCount {
  tags: string[];
  /** The shortest usual start of the id that names no other memory. */
  shortId: string;
  /** An edit gives this back, to show which text it started from. */
  textHash: string;
}

export interface ProjectView {
  name: string;
  path: string;
  memoryCount: number;
}

/** What the list of memories can be narrowed to. */
export interface MemoryFacets {
  scopes: Record<Scope | 'unknown', number>;
  projects: ProjectView[];
}

export type MemoryOrder = 'newest' | 'least-recalled' | 'most-recalled';

export interface PageRequest {
  offset: number;
  limit: number;
}

export interface MemoryQuery extends PageRequest {
  search?: string;
  scope?: string;
  /** A project's name or path. */
  project?: string;
  agentId?: string;
  order?: MemoryOrder;
}

export interface Page<Item> {
  items: Item[];
  offset: number;
  total: number;
}

export interface MemoryList extends Page<MemoryView> {
  facets: MemoryFacets;
}

export interface FileView {
  name: string;
  /** With `~` for the user's home. */
  path: string;
  content: string;
}

export interface Overview {
  files: FileView[];
  summary: Summary;
  trend: TrendPoint[];
}

export interface InjectedMemory {
  /** A stored memory's short id, or `path:from-to`. */
  id: string;
  origin: 'store' | 'file' | 'deleted';
  /** The start of a stored memory's text as it is now. */
  preview?: string;
}

export interface ReceiptView extends NumberedRow {
  via: string;
  memories: InjectedMemory[];
}
