import type { MeterRow } from '../accounting/meter/rows.js';
import type { Receipt } from '../memory/recall/receipt.js';
import type { FindingKind } from '../memory/review/finding.js';
import type { MemoryRecord, Scope } from '../memory/store/record.js';

export interface MemoryInput {
  scope: Scope;
  text: string;
  agentId?: string;
  sessionId?: string;
  tags?: string[];
  cues?: string;
  pinned?: boolean;
  /** When it leaves recall: a duration such as `7d`, a date such as `2027-01-31`, or `never`. */
  expires?: string;
}

/** A memory must meet every part. Other projects' memories are left out unless `project` names one. */
export interface RemovalFilter {
  /** Any of these. */
  tags?: string[];
  scope?: Scope;
  /** A duration such as `90d`, or a date. */
  olderThan?: string;
  /** Only this project's: its folder, or the folder's name. */
  project?: string;
}

export interface ReviewOptions {
  kinds?: FindingKind[];
  /** The receipts. Without them, nothing counts as never recalled. */
  meterLogPath?: string;
  /** How old a memory must be to count as never recalled. Default `30d`. */
  idle?: string;
  allProjects?: boolean;
}

export interface RecallQuery {
  agentId?: string;
  sessionId?: string;
  task?: string;
  tags?: string[];
  /** Default 2,000. */
  tokenBudget?: number;
}

/** A stored memory with all its fields, or lines of a file with their `source`. */
export interface RecalledMemory extends Partial<MemoryRecord> {
  id: string;
  text: string;
  source?: { path: string; from: number; to: number };
  /** Such as `14 months`, for a memory that is older than 30 days. */
  age?: string;
}

export interface RecallResult extends Receipt {
  /** The slice that `injectedTokens` counts: the same text that `thrift recall` prints. */
  text: string;
  memories: RecalledMemory[];
  /** Set when the owner's controls lowered the budget. */
  note?: string;
}

export interface RememberArgs extends Omit<MemoryInput, 'scope'> {
  scope?: Scope;
  replaces?: string;
  allowSecret?: boolean;
}

export type RecallArgs = RecallQuery & Pick<MeterRow, 'mode' | 'taskId' | 'outcome' | 'synthetic'>;

export type SearchMemoryArgs = Omit<RecallQuery, 'tokenBudget'> & { limit?: number };

export type MeterEvent = Omit<MeterRow, 'savedTokens'> & { savedTokens?: number };

export interface AgentRollup {
  agentId: string;
  runs: number;
  injectedTokens: number;
  baselineTokens: number;
  savedTokens: number;
  savingsRatio: number;
}
