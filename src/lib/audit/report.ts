// What `thrift audit --json` prints. A path below `root` is relative to it, with forward slashes; others are absolute.
import type { Pricing } from '../accounting/prices/pricing.js';
import type { ClientId, Load } from '../clients/client.js';

export interface SectionCost {
  /** Empty for the text before the first heading. */
  title: string;
  tokens: number;
}

export interface FileCost {
  path: string;
  /** Of the text as the client sends it. */
  tokens: number;
  load: Load;
  /** What makes the client load it, unless its name alone does. */
  note?: string;
  /** The real file, if `path` is a link. */
  target?: string;
  /** What the client drops from the end. */
  cutTokens?: number;
  /** For files loaded at start. */
  sections?: SectionCost[];
}

export interface DescriptionCost {
  kind: 'skill' | 'command' | 'agent';
  name: string;
  path: string;
  tokens: number;
}

/** One thing that every request carries, with the client's words around it. */
export interface StandingItem {
  kind: 'instructions' | 'skill' | 'command' | 'agent' | 'mcp' | 'hook' | 'wrapper';
  name: string;
  owner: 'project' | 'user' | 'plugin' | 'client';
  plugin?: string;
  /** The file that declares it. */
  path?: string;
  /** Null when unknown. */
  tokens: number | null;
  source: 'files' | 'transcript' | 'probe' | 'unknown';
  /** A server's instructions are counted, and its tools are unknown. */
  isPartial?: boolean;
  /** What the client's cap on its list of skills took from this one. */
  lost?: 'description' | 'end of description' | 'entry';
}

export interface Limit {
  maxTokens: number;
  exceededBy: ClientId[];
}

export interface ClientCost {
  id: ClientId;
  name: string;
  evidence: 'observed' | 'documented';
  startTokens: number;
  onDemandTokens: number;
  files: FileCost[];
  /** Sent at start too, but not part of `startTokens`. */
  descriptionTokens: number;
  descriptions: DescriptionCost[];
  /** The sum of the known items of `standing`. */
  standingTokens: number;
  standing: StandingItem[];
}

export interface UnloadedFile {
  path: string;
  tokens: number;
  reason?: string;
}

export interface NotebookCost {
  path: string;
  agent: string;
  tokens: number;
  /** The agent definition that makes Claude Code load it, or null if there is none. */
  definition: string | null;
  /** What that definition's `memory:` field says, or would have to say. */
  memory: 'project' | 'local' | 'user';
}

export interface Finding {
  kind: 'cut' | 'encoding' | 'skipped' | 'scope' | 'repeat' | 'missing-path';
  path: string;
  line?: number;
  tokens?: number;
  /** The path that does not exist, as written. */
  missing?: string;
  /** Those that it is about. Absent if it holds for all. */
  clients?: ClientId[];
  /** A sentence about the file at `path`. */
  message: string;
}

export interface Projection {
  client: ClientId;
  tokensPerSession: number;
  sessionsPerDay: number;
  tokensPerDay: number;
  tokensPerMonth: number;
  pricePerMTok: number;
  monthlyCostUsd: number;
  tokenBudget: number;
  /** From 0 to 1: the saving if a session loaded only `tokenBudget`. */
  projectedSavingPct: number;
}

export interface ModelUse {
  model: string;
  /** Those that carried the instruction files. Each is a cache write or a cache read. */
  requests: number;
  cacheWrites: number;
  cacheReads: number;
  /** Roughly how many of the model's tokens one of ours is. */
  tokenFactor: number;
  /** Null when the price is unknown. */
  costUsd: number | null;
}

/** Past use of one client in this project, priced with the files as they are today. */
export interface History {
  /** From the day of the first request to the day of the last. */
  days: number;
  sessions: number;
  sessionsPerDay: number;
  /** Those of sub-agents included. */
  requests: number;
  requestsPerSession: number;
  subagents: number;
  startTokens: number;
  models: ModelUse[];
  /** Of the models with a known price. Null if none has one. */
  costUsd: number | null;
  monthlyCostUsd: number | null;
}

/** What the built-in rules would save on a file. Both savings are 0 if they would decline it. */
export interface FileSaving {
  path: string;
  load: Load;
  tokens: number;
  netSavedTokens: number;
  savedAfterReadingTokens: number;
}

export interface NextStep {
  message: string;
  command?: string;
  /** What `thrift slim` would take off each first request, after its index and Thrift's own standing cost. */
  netSavedTokens?: number;
  /** The same, once an agent has read what a typical task needs. */
  savedAfterReadingTokens?: number;
}

export interface AuditReport {
  root: string;
  /** No session loads the files of two clients, so their figures are never added up. */
  clients: ClientCost[];
  /** Those that the printed report is about. */
  shownClients: ClientId[];
  unloaded: UnloadedFile[];
  notebooks: NotebookCost[];
  findings: Finding[];
  /** For the heaviest of the shown clients. */
  projection: Projection;
  /** Where the projection's price comes from, unless the user gave one. */
  pricing?: Pricing;
  history?: History;
  /** Every large instruction file that is not slimmed or generated, the largest saving first. */
  savings: FileSaving[];
  next: NextStep;
  limit?: Limit;
  standingLimit?: Limit;
  warnings: string[];
}
