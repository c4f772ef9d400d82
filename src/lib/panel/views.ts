// What the subcommands, the TUI and the web page show. Types only, so that the page can import them.

import type { NumberedRow, PairedRuns, RecallCount } from '../accounting/meter/summary/queries.js';
import type { Charge } from '../accounting/meter/summary/tally.js';
import type { TopicUses } from '../accounting/meter/summary/topic-uses.js';
import type { Pricing } from '../accounting/prices/pricing.js';
import type { Saving } from '../accounting/saving/saving.js';
import type { Curve, SavingCheck, TuneChange } from '../bill/tune/report.js';
import type { Cause } from '../conversations/conversation.js';
import type { FindingKind } from '../memory/review/finding.js';
import type { MemoryRecord, Scope } from '../memory/store/record.js';

/** What a view is narrowed to. */
export interface Narrowing {
  /** A project's name or folder, or `unattributed`. */
  project?: string;
  /** From this time on. */
  since?: number;
}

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
  /** Runs that a control let have nothing. They add nothing to the sums. */
  withheldRuns: number;
}

export type { Pricing };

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
  saving: Saving;
  /** What `chargedTokens` is made of. */
  charges: Record<Charge, number>;
  /** For `netSavedTokens`, so without what `thrift tune` saved. */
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
  /** A local day, as YYYY-MM-DD. */
  day: string;
}

export interface AgentView extends Figures {
  agentId: string;
  kind: 'agent' | 'hook';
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

/** A memory as the owner saw it. */
export type Shown = Pick<MemoryView, 'id' | 'textHash'>;

export type BulkAction = 'pin' | 'unpin' | 'disable' | 'enable' | 'expire' | 'delete';

/** What a panel's undo would take back. */
export interface LastChange {
  removal: string;
  /** Such as `deleted 3 memories`. */
  name: string;
}

export interface FindingView {
  id: string;
  kind: FindingKind;
  reason: string;
  /** One, or the older and the newer of a pair. */
  memories: MemoryView[];
}

export interface ProjectView {
  name: string;
  path: string;
  memoryCount: number;
}

export interface ProjectFigures extends Figures {
  name: string;
  /** Null for the rows that name no project. */
  path: string | null;
  /** Null without a transcript that has a known price. */
  billUsd: number | null;
  estimatedUsd: number | null;
  memoryCount: number;
  lastAt: number | null;
  /** Switched off. */
  off: boolean;
}

/** What the list of memories can be narrowed to. */
export interface MemoryFacets {
  scopes: Record<Scope | 'unknown', number>;
  projects: ProjectView[];
  agents: string[];
}

export type MemoryOrder = 'newest' | 'least-recalled' | 'most-recalled';

export type MemoryState = 'active' | 'pinned' | 'disabled' | 'expiring' | 'expired';

export interface PageRequest {
  offset: number;
  limit: number;
}

/** A period keeps the memories that were changed or recalled in it. */
export interface MemoryQuery extends PageRequest, Narrowing {
  search?: string;
  scope?: string;
  agentId?: string;
  state?: MemoryState;
  order?: MemoryOrder;
  /** The page holds these instead, so that rows keep their places while the owner changes them. */
  ids?: readonly string[];
  /** The page holds only the latest memory of each of these lines of replacements: a `firstId`, or else an id. */
  lineIds?: readonly string[];
}

export interface Page<Item> {
  items: Item[];
  offset: number;
  total: number;
}

export interface MemoryList extends Page<MemoryView> {
  facets: MemoryFacets;
}

export interface Frame extends Pick<Summary, 'killSwitch' | 'controlsFault'> {
  /** `key` is what narrows a view to it. */
  projects: { name: string; key: string; off: boolean }[];
}

export interface FileView {
  name: string;
  /** With `~` for the user's home. */
  path: string;
  content: string;
}

/** Where the money went, in US dollars or, where no model has a price, in tokens. */
export interface Bill {
  unit: 'usd' | 'tokens';
  total: number;
  requests: number;
  dayCount: number;
  /** The last local days that have requests. */
  days: string[];
  /** Costliest first. */
  causes: { id: Cause; amount: number; byDay: number[] }[];
  notes: string[];
  /** As `thrift tune` ranks them. */
  changes: TuneChange[];
  changeNotes: string[];
  /** With their clients' names. */
  curves: Curve[];
}

export interface BillState {
  bill?: Bill;
  /** Absent until it is known what tuning saved, which the saving needs. */
  checks?: SavingCheck[];
  isReading?: boolean;
  fault?: string;
}

export interface Overview {
  files: FileView[];
  summary: Summary;
  trend: TrendPoint[];
  bill: BillState;
}

export interface InjectedMemory {
  /** A stored memory's short id, or `path:from-to`. */
  id: string;
  origin: 'store' | 'file' | 'deleted';
  /** The start of a stored memory's text, unless that may have changed since. */
  preview?: string;
}

export interface ReceiptView extends NumberedRow {
  via: string;
  projectName?: string;
  memories: InjectedMemory[];
}

export interface CauseView {
  kind: 'prompt' | 'command' | 'file' | 'task' | 'call' | 'start' | 'cli' | 'library' | 'unknown';
  /** The prompt, the command or the file's path. */
  text?: string;
  /** Why there is no text, where there might have been one. */
  missing?: string;
}

export interface PieceView {
  /** A memory's short id, a topic's path or `path:from-to`. */
  name: string;
  /** Why it matched, and why it was left out if it was. Empty for the rows of earlier releases. */
  why: string;
  /** As it was then. */
  text?: string;
  since?: 'edited' | 'deleted' | 'file-changed' | 'moved';
}

export interface ReceiptDetails {
  receipt: ReceiptView;
  conversation?: string;
  cause: CauseView;
  sent: PieceView[];
  leftOut: PieceView[];
}

export interface ConversationView {
  id: string;
  project?: string;
  client?: string;
  firstAt: number;
  lastAt: number;
  netSavedTokens: number;
  /** These three come from its transcript. */
  usd?: number | null;
  peakTokens?: number;
  compactions?: number;
}

/** A conversation's request, numbered from 1, with all that it had cost by then. */
export interface CoursePoint {
  number: number;
  at: number;
  contextTokens: number;
  usd: number;
}

/** What happened just before the request with this number. */
export interface Mark extends Pick<CoursePoint, 'number' | 'at'> {
  kind: 'compaction' | 'pause' | 'handoff';
  text: string;
  /** What Thrift gave the agent then, as the transcript has it. */
  broughtBack?: string;
}

export interface Course {
  points: CoursePoint[];
  marks: Mark[];
}

export interface StepEvent {
  event:
    | 'loaded'
    | 'compacted'
    | 'sent'
    | 'named'
    | 'opened'
    | 'blocked'
    | 'recalled'
    | 'withheld'
    | 'reminded'
    | 'called';
  what: string;
}

/** One call of a hook or a tool or, with a negative number, a mark. */
export interface Step {
  mark?: Mark;
  number: number;
  at: number;
  subAgent?: string;
  events: StepEvent[];
  netTokens: number;
  runningNetTokens?: number;
}

export interface Timeline extends Page<Step> {
  conversation: ConversationView;
  course?: Course;
  /** Why there is no course. */
  noCourse?: string;
}

export interface TopicView extends TopicUses {
  project: string;
  root: string;
  /** Absolute, and from the project's root. */
  file: string;
  path: string;
  when?: string;
  /** Absent if the file is gone. */
  tokens?: number;
  /** Its file is gone because it was moved to the core. */
  isInCore?: boolean;
  /** The project's contexts that began with a slimmed file, and the share of them that got this topic's text. */
  ofContexts: number;
  share: number | null;
  belongsInCore: boolean;
}
