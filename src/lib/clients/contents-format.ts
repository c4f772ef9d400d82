// All that a transcript tells when it is read from its start: what entered the context, and what the agent did.
import type { Usage } from './transcript-format.js';

export interface TranscriptFile {
  path: string;
  /** A sub-agent's transcript has the id of its session, where the file's place tells it. */
  sessionId: string;
  /** Set for a sub-agent's own transcript. */
  agentType?: string;
  /** Where the session was started, if the client notes that outside the transcript. */
  startFolder?: string;
  startedAt?: number;
  /** A second file, with requests that the client made on the session's behalf. */
  companion?: string;
}

export interface Search {
  /** In place of the client's own folder. */
  root?: string;
  /** Those of other projects too. */
  isAll?: boolean;
}

export interface ToolCallEvent {
  kind: 'tool-call';
  /** Shared with its result. The calls of one script share one id. */
  id: string;
  /** The client's own name for it. */
  tool: string;
  action: 'read' | 'edit' | 'command' | 'other';
  /** As the agent wrote them, so they may be relative to the start folder. */
  paths: string[];
  command?: string;
  /** Where the command ran, if the call says. */
  folder?: string;
}

/** One entry of what the client offers the model. For MCP, `name` is the server's. */
export interface ListingEvent {
  kind: 'listing';
  of: 'skill' | 'agent' | 'mcp-tool-name' | 'mcp-schema' | 'mcp-instructions';
  name: string;
  text: string;
  /** A schema that the model asked for, and that requests do not carry from the start. */
  isOnDemand?: boolean;
}

export interface LoadedEvent {
  kind: 'loaded';
  /** `system` is the client's prompt and tools, `notice` its other remarks, and `message` what came with a prompt. */
  of: 'system' | 'notice' | 'instructions' | 'skill' | 'summary' | 'message';
  /** The file, or the skill. */
  name?: string;
  text: string;
}

export interface StartEvent {
  kind: 'start';
  folder: string;
  at?: number;
  sessionId?: string;
  agentType?: string;
  clientVersion?: string;
  /** The repository's remote, normalised. */
  origin?: string;
  /** What other transcripts call this one, and the one that it was started from. */
  threadId?: string;
  parentId?: string;
  /** It carries on the beginning of another transcript, whose file's name ends in `id`, and does not repeat it. */
  base?: { id: string; endBytes: number };
}

export interface RequestEvent extends Usage {
  /** Its id tells it apart only within its transcript and the forks of that. */
  isLocalId?: boolean;
  /** The size of the part of the reply that this record holds. */
  replyBytes?: number;
  /** Set if it is no step of the conversation. */
  purpose?: 'summary' | 'advisor' | 'client';
}

/** In the transcript's order. A text is as the model got it. */
export type SessionEvent = (
  | StartEvent
  /** The transcript repeats the requests of this one. */
  | { kind: 'fork'; fromId: string }
  /** It follows all that the request carried. A client may record a request several times, under one id. */
  | RequestEvent
  /** A reply whose `usage` comes only after its calls and their results. */
  | { kind: 'reply' }
  /** A tool that the provider ran within the request. What it returned is not recorded. */
  | { kind: 'server-tool'; tool: string }
  /** Holds for the requests that follow. */
  | { kind: 'speed'; isFast: boolean; at?: number }
  | { kind: 'compaction'; at?: number; trigger?: 'manual' | 'auto'; summaryRequestId?: string }
  /** What the user typed, or a sub-agent's task. `sent` is the message that it stands in, unless that is told apart. */
  | { kind: 'prompt'; text: string; sent: string; at?: number }
  | ToolCallEvent
  /** `tool` names one that answers no recorded call. */
  | { kind: 'tool-result'; id: string; text: string; images?: number; tool?: string }
  /** A slash command counts as a skill. Compare names by `nameKey`. */
  | { kind: 'use'; of: 'skill' | 'agent' | 'mcp'; name: string }
  /** Claude Code names the event and, where it can be told, the command. The others tell only the moment. */
  | { kind: 'hook-output'; moment: 'start' | 'prompt' | 'other'; text: string; event?: string; command?: string }
  | ListingEvent
  | LoadedEvent
  | { kind: 'skipped'; why: 'torn' | 'repeated' | 'unknown' }
) & {
  /** The client wrote it down after the request that first carried it. */
  isRecordedLate?: boolean;
  /** It belongs to a sub-agent whose records are nested in its session's. */
  agent?: { id: string; type: string };
};

export type TranscriptRecord = Record<string, unknown>;

export interface Parser {
  /** What it must know to go on later from where it is. It holds no text of the conversation. */
  readonly kept: unknown;
  eventsOf(record: TranscriptRecord): SessionEvent[];
}

/** The part of a client's parser that no hook needs. It takes usage and compactions from `TranscriptFormat`. */
export interface Contents {
  /** A parser for one transcript, to be given each record in order. With an earlier one's `kept`, it goes on from there. */
  open(kept?: unknown): Parser;
  /** Its older versions record neither their prompt nor the instruction files. */
  mayOmitInstructions?: boolean;
  /** How many uncached requests write a summary, where that is not one request that reads the cache. */
  uncachedSummaryRequests?: number;
  /** The JSON of a long line, without what this parser does not read. Empty if that is all of it. */
  withoutBulk?(line: Buffer): string | undefined;
}

/** Clients spell one name in several ways: `my-db` is `my_db` inside a tool's name, and `a:b` is `a_b`. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '_');
}

/** A call, and the skills that it uses by opening their files. */
export function toolCallEvents(call: Omit<ToolCallEvent, 'kind'>): SessionEvent[] {
  const named = call.command ?? call.paths.join(' ');
  const skills = named.includes('SKILL.md') ? [...named.matchAll(/[\\/]([^\\/]{1,100})[\\/]SKILL\.md/g)] : [];
  const uses = skills.map(([, name = '']): SessionEvent => ({ kind: 'use', of: 'skill', name }));
  return [{ kind: 'tool-call', ...call }, ...uses];
}

/** The server in a name of the form `mcp__SERVER__TOOL`. */
export function serverOf(tool: string): string | undefined {
  return tool.startsWith('mcp__') ? tool.split('__')[1] : undefined;
}

/** The entries of a list of `- NAME: DESCRIPTION`, where a description may be absent or take several lines. */
export function listEntries(list: string): { name: string; text: string }[] {
  return list
    .split(/\n(?=- )/)
    .filter((text) => text.startsWith('- '))
    .map((text) => ({ name: /^- (.*?)(?::\s|:?$)/m.exec(text)?.[1] ?? '', text }));
}
