// Hook calls and replies in Thrift's terms, and the JSON for them that most clients share.
import { type Environment, isCount, textOf } from '../base/values.js';
import { valueAt } from './settings.js';

type Fields = Record<string, unknown>;

/** What a tool call does, whatever the client calls the tool. Results are empty until it has run. */
export type ToolAction =
  | { kind: 'read'; file: string; text: string; textAsSent(): string }
  | { kind: 'command'; command: string; output: string }
  | { kind: 'delegate'; task: string; agentType: string; inputWithTask(task: string): Fields }
  | { kind: 'load-schemas'; query: string; tools: string[]; thriftTools: string[] }
  | { kind: 'thrift' };

export type ToolCall<Kind = ToolAction['kind']> = Extract<ToolAction, { kind: Kind }> & {
  /** The client's own name for the tool. */
  name: string;
  id?: string;
  input: Fields;
  hasRun: boolean;
};

/** What the client sent, checked once. A field that is empty or of the wrong type is absent. */
export interface HookInput {
  /** The client's own name for the event. Absent when the hook is run by hand. */
  event?: string;
  sessionId?: string;
  transcriptPath?: string;
  /** Where the agent is now. It may have left the project. */
  cwd: string;
  /** Where the client was started. */
  launchFolder: string;
  /** Why a session starts: `startup`, `resume`, `fork`, `clear` or `compact`. */
  source?: string;
  prompt?: string;
  windowTokens?: number;
  /** Set inside a sub-agent: its instance and its kind. */
  agentId?: string;
  agentType?: string;
  tool?: ToolCall;
}

export interface HookReply {
  /** For the model. Keep it within `fitsClient`, or the runner cuts it at a line end. */
  context?: string;
  /** For the user alone. */
  notice?: string;
  /** Replaces the whole input of a tool that has yet to run. */
  updatedInput?: Fields;
}

export interface Hooks {
  /** @param cwd stands in if the payload names no folder. */
  read(payload: Fields, cwd: string, env: Environment): HookInput;
  /** The JSON for a reply that says something. */
  write(reply: HookReply, input: HookInput): object;
  /** A hook's text as the model gets it. */
  labelled?(text: string, input: HookInput): string;
  /** Its limit on a hook's text is in bytes, not characters. */
  countsBytes?: boolean;
  /** Only text that comes with a prompt stays in its context, and no hook tells of a compaction. */
  opensAtPrompt?: boolean;
}

export function readCommonInput(payload: Fields, defaultCwd: string): HookInput {
  const windowTokens = valueAt(payload, 'context_window', 'context_window_size');
  const cwd = textOf(payload.cwd) ?? defaultCwd;
  return {
    event: textOf(payload.hook_event_name),
    sessionId: textOf(payload.session_id),
    transcriptPath: textOf(payload.transcript_path),
    cwd,
    launchFolder: cwd,
    source: textOf(payload.source),
    prompt: textOf(payload.prompt),
    windowTokens: isCount(windowTokens) && windowTokens > 0 ? windowTokens : undefined,
    agentId: textOf(payload.agent_id),
    agentType: textOf(payload.agent_type),
  };
}

export function writeCommonReply({ context, notice, updatedInput }: HookReply, { event }: HookInput): object {
  const hookSpecificOutput =
    context || updatedInput ? { hookEventName: event, additionalContext: context, updatedInput } : undefined;
  return { hookSpecificOutput, systemMessage: notice };
}
