// What `thrift check --json` prints. Paths start at the repository's root and have forward slashes; `.` is the root.
import type { Finding as AuditFinding } from '../audit/report.js';
import type { ClientId, Load } from '../clients/client.js';

export type FindingKind =
  | 'case'
  | 'missing-topic'
  | 'unlisted-topic'
  | 'dead-glob'
  | 'drift'
  | 'conflict'
  | 'unreadable'
  | 'budget'
  | 'standing'
  | 'growth'
  | 'dead-rule'
  | 'dead-comment'
  | 'dead-budget'
  | AuditFinding['kind'];

export interface Problem {
  kind: FindingKind;
  path: string;
  /** 1 for what is wrong with a whole file. */
  line: number;
  message: string;
  fix: string;
  /** Those that it is about. Absent if it holds for all. */
  clients?: ClientId[];
  /** The path that does not exist, as written. */
  missing?: string;
}

export interface Finding extends Problem {
  severity: 'error' | 'warning';
  /** A warning that the base commit had too. */
  wasInBase?: boolean;
}

export interface CaseResult {
  path: string;
  line: number;
  passed: boolean;
  client: ClientId;
  /** The topics that came whole. */
  topics: string[];
}

export interface FolderCost {
  folder: string;
  /** Its committed budget, or else `--max-tokens`. */
  maxTokens?: number;
  /** Those that load anything when they are started there. */
  clients: { id: ClientId; startTokens: number }[];
}

export interface StandingCost {
  folder: string;
  client: ClientId;
  standingTokens: number;
  /** The MCP servers and hooks, which would have to be run. */
  uncounted: string[];
}

export interface Growth {
  client: ClientId;
  beforeTokens: number;
  afterTokens: number;
}

export interface Comparison {
  ref: string;
  commit: string;
  /** A file that went from one `load` to the other is here twice. */
  files: (Growth & { path: string; load: Load })[];
  /** Of the totals at start. */
  folders: (Growth & { folder: string })[];
}

export interface TopicUse {
  path: string;
  tokens: number;
  /** The contexts that could have had it: those started in its folder, or that touched a file there. */
  contextsInReach: number;
  /** Those in which it would have been pushed or named, or in which the agent opened it. */
  contexts: number;
  /** The same, by what came first. */
  by: Record<'prompt' | 'file' | 'command' | 'pointer' | 'opened', number>;
}

/** Past work, replayed. A context is a session or a sub-agent, or what follows a compaction. */
export interface Replay {
  /** The file whose plan was tried. Absent for today's topics. */
  planned?: string;
  clients: ClientId[];
  contexts: number;
  prompts: number;
  toolCalls: number;
  requests: number;
  /** The most needed first. */
  topics: TopicUse[];
  never: string[];
  belongInCore: string[];
  /** Summed over all requests: what the instruction files would have cost without a slim, and how much less with it. */
  unslimmedTokens: number;
  savedTokens: number;
  /** The same in US dollars, and as a share of these sessions' bill. Null where no price is known. */
  saving?: { netUsd: number | null; share: number | null };
}

export interface CheckReport {
  passed: boolean;
  findings: Finding[];
  /** Those that the printed report is about. */
  shownClients: ClientId[];
  /** How many findings a comment silenced. */
  silenced: number;
  cases: CaseResult[];
  topics: number;
  /** Topics without cues, paths or a `before`, which no case brought either. */
  indexOnlyTopics: string[];
  folders: FolderCost[];
  standing?: StandingCost[];
  base?: Comparison;
  history?: Replay;
  warnings: string[];
}
