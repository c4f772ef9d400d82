// The shape of `thrift usage --json`. Money is in US dollars at list prices, and null where no price is known.
import type { Saving } from '../../accounting/saving/saving.js';
import type { BilledTokens } from '../../clients/transcript-format.js';
import type { Cause, SkippedLines } from '../../conversations/conversation.js';

export type { Cause };

export interface Spend {
  /** The model's own tokens, counted again for each request that carried them. */
  tokens: number;
  usd: number | null;
}

export interface NamedSpend extends Spend {
  name: string;
}

export interface CauseSpend extends Spend {
  id: Cause;
  /** Its costliest tools, instruction files, skills, servers or hook events. */
  parts: NamedSpend[];
  /** False if no transcript records it, and it is within `system`. */
  isMeasured: boolean;
}

export interface GroupSpend extends Spend {
  requests: number;
}

export interface DaySpend extends GroupSpend {
  /** `2026-12-01`, in the local time zone. */
  day: string;
  causes: (Spend & { id: Cause })[];
}

export interface Occurrences {
  count: number;
  usd: number | null;
}

export interface Advice {
  id: 'slim' | 'unload' | 'compact' | 'pauses' | 'cache';
  message: string;
  /** At least, over the requests that were read. */
  usd: number;
  /** Null with less than a week of history. */
  monthlyUsd: number | null;
  command: string;
}

export interface UsageReport {
  /** Null for all projects. */
  project: string | null;
  since: string | null;
  /** The clients' folders in which transcripts were looked for. */
  searchedFolders: string[];
  /** From the day of the first request to the day of the last. */
  dayCount: number;
  requests: number;
  totalTokens: number;
  billedTokens: BilledTokens;
  /** Of the models with a known price. Null if there were requests and none had one. */
  totalUsd: number | null;
  /** Null with less than a week of history, too. */
  monthlyUsd: number | null;
  unpricedModels: string[];
  causes: CauseSpend[];
  /** The costliest tool results, by the file that was read or edited and by the program that was run. */
  files: NamedSpend[];
  commands: NamedSpend[];
  /** These three are parts of the total, which cut across the causes. A rewrite counts what it cost above a read. */
  cacheRewrites: Record<'afterPause' | 'afterModelChange' | 'unexplained', Occurrences>;
  /** `usd` is for caching the new context. `summariesUsd` is for the requests that wrote the summaries, recorded or not. */
  compactions: Occurrences & { summariesUsd: number | null };
  /** Estimates of what was billed and is in no transcript, and so not in the total. */
  unrecordedUsd: { summaries: number; output: number };
  subAgents: GroupSpend & { count: number };
  days: DaySpend[];
  models: (GroupSpend & { model: string })[];
  projects: (GroupSpend & { project: string })[];
  sessions: (GroupSpend & { id: string; client: string; project: string; lastDay: string })[];
  /** What Thrift has saved in these requests. Null if it has done nothing here. */
  saving: Saving | null;
  /** At most three, the best first. Their savings overlap. */
  advice: Advice[];
  /** What must be said beside the figures. */
  notes: string[];
  skippedLines: SkippedLines;
  warnings: string[];
}
