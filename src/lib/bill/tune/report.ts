// The shape of `thrift tune --json`. Money is in US dollars at list prices, over the history that was read.
import type { SettingId } from '../../accounting/tuned.js';

/** From harsh assumptions to mild ones. */
export interface Range {
  low: number;
  high: number;
}

export interface Saving {
  /** Negative for a loss. */
  savedUsd: Range;
  /** Of the bill, from 0 to 1. */
  savedShare: Range;
}

export interface TuneChange extends Saving {
  id: SettingId | 'slim' | 'unload';
  client: string;
  /** One sentence on what to change. */
  message: string;
  command: string;
  /** What else the user must know to decide. */
  remarks: string[];
  /** Of `compaction`, in tokens of real context. */
  compactAtTokens?: number;
  /** Of `compaction`. Null with less than a week of history. */
  moreCompactionsPerWeek?: number | null;
  /** Of `cache`. */
  cacheLifetime?: '5m' | '1h';
  /** Of `slim` and `unload`: the project's folder. */
  project?: string;
}

/** What one client's sessions would have cost at each compaction point, the lowest first. */
export interface Curve {
  client: string;
  /** Null if the client never compacts by itself. */
  inForceTokens: number | null;
  proposedTokens: number | null;
  points: { atTokens: number; costUsd: Range }[];
}

/** The sessions since `--apply` as billed, against a replay under the settings before it. */
export interface SavingCheck extends Saving {
  client: string;
  /** The local day of the first change that is still in force. */
  since: string;
  sessions: number;
  billedUsd: number;
  isLoss: boolean;
  message: string;
}

export interface AppliedSetting {
  id: SettingId;
  client: string;
  /** The point in tokens, the cache's lifetime, or true for the hold. */
  value: number | '5m' | '1h' | true;
  /** The client's settings file. Null for the hold, which is Thrift's own. */
  file: string | null;
}

export interface TuneReport {
  since: string | null;
  dayCount: number;
  sessions: number;
  requests: number;
  /** The recorded bill. Null if there were requests and none had a known price. */
  totalUsd: number | null;
  /** What is proposed, or was asked for by name, the best first. */
  changes: TuneChange[];
  /** What was replayed too, and saves too little to propose. */
  rejected: TuneChange[];
  /** The listed settings at once, since their savings overlap. Null unless there are several. */
  together: Saving | null;
  curves: Curve[];
  checks: SavingCheck[];
  /** What this run set, what it took back, and what it left because the user has changed it since. */
  applied: AppliedSetting[];
  restored: AppliedSetting[];
  left: AppliedSetting[];
  notes: string[];
  warnings: string[];
}
