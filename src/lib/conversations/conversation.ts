// What is kept of a conversation. It holds counts and names, and no text.
import type { ClientId } from '../clients/client.js';
import type { BilledTokens } from '../clients/transcript-format.js';

export const CAUSES = [
  'system',
  'instructions',
  'skills',
  'mcp',
  'hooks',
  'prompts',
  'tool-results',
  'output',
  'other',
] as const;
export type Cause = (typeof CAUSES)[number];

/** What put a text into a context. */
export interface Source {
  cause: Cause;
  /** The tool, instruction file, skill, server or hook event. */
  name?: string;
  file?: string;
  command?: string;
  /** A file's text, the client's own prompt and tools, a summary, a record of Thrift's, or a text of unknown size. */
  is?: 'read' | 'system-prompt' | 'summary' | 'recall' | 'unmeasured';
}

export interface Addition {
  source: Source;
  /** An estimate, in o200k_base tokens. */
  tokens: number;
}

/** One answer that the provider billed. */
export interface Billed {
  /** A hash, which is the same in each transcript that repeats the request. */
  id?: number;
  at: number;
  model: string;
  speed?: 'fast';
  billed: BilledTokens;
  /** The whole input, cached or not. */
  contextTokens: number;
  /** Another conversation counts it, as a fork's parent does. It still tells what the context held. */
  isCopy?: boolean;
}

export interface Request extends Billed {
  cacheLifetime: '5m' | '1h';
  /** A prompt that the user typed came since the last request. */
  isPrompted: boolean;
  /** What entered the context since the last request, apart from that request's reply. */
  added: Addition[];
  /** The size of the reply's visible text and calls, in o200k_base tokens. Only Claude Code's is measured. */
  replyTokens: number;
  /** Where its record ends in the transcript. */
  endBytes: number;
}

/** A request that is no step of the conversation. `inline` is a sub-agent's whose context cannot be followed. */
export interface Aside extends Billed {
  purpose: 'summary' | 'advisor' | 'inline' | 'client';
}

export interface Compaction {
  at?: number;
  /** The index of the first request after it, which may not have been made yet. */
  requestIndex: number;
  trigger?: 'manual' | 'auto';
}

/** A session's own steps, or those of one of its sub-agents. */
export interface Thread {
  requests: Request[];
  asides: Aside[];
  compactions: Compaction[];
  /** What the client listed, and what the agent or the user used: skills, agents and servers. */
  offered: { of: string; name: string }[];
  used: { of: string; name: string }[];
  windowTokens?: number;
}

export type SkippedLines = Record<'torn' | 'repeated' | 'unknown', number>;

export interface Conversation {
  client: ClientId;
  /** The transcript. Older clients write sub-agents into their session's. */
  path: string;
  /** A sub-agent has its session's. */
  sessionId: string;
  /** Set for a sub-agent. */
  agentType?: string;
  /** Its records lie within its session's. */
  isNested: boolean;
  clientVersion?: string;
  startFolder?: string;
  /** The main tree of its repository, which is the same for worktrees and second clones. It may be gone. */
  project?: string;
  /** The top of the working tree that it was started in. */
  tree?: string;
  writtenAt: number;
  skipped: SkippedLines;
  /** Loads its steps, which takes a moment each time. */
  read(): Thread;
  /**
   * Keeps what `work` makes of its steps, as JSON, until they or the `inputs` change. A run over a long history then
   * loads only the conversations that have grown.
   */
  remember<Value>(name: string, inputs: unknown, work: (thread: Thread) => Value): Value;
}
