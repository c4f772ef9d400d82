// Hook calls and replies in Thrift's terms, and the JSON for them that most clients share.
import { type Environment, isCount, isObject, textOf } from '../base/values.js';
import { valueAt } from './settings.js';

type Fields = Record<string, unknown>;

/** What a tool call does, whatever the client calls the tool. Results are empty until it has run. */
export type ToolAction =
  | { kind: 'read'; file: string; text: string; textAsSent(): string }
  | { kind: 'edit'; files: string[] }
  | { kind: 'command'; command: string; output: string }
  | { kind: 'delegate'; task: string; agentType: string; inputWithTask(task: string): Fields }
  | { kind: 'load-schemas'; query: string; tools: string[]; thriftTools: string[] }
  | { kind: 'thrift' }
  /** It brings nothing, but its result fills the context too. */
  | { kind: 'other' };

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
  model?: string;
  windowTokens?: number;
  /** Set inside a sub-agent: its instance and its kind. */
  agentId?: string;
  agentType?: string;
  /** This sub-agent gets no instruction files. For a client that has no list of such agents in `Agents`. */
  isBare?: boolean;
  tool?: ToolCall;
}

export interface HookReply {
  /** For the model. Keep it within `fitsClient`, or the runner cuts it at a line end. */
  context?: string;
  /** For the user alone. */
  notice?: string;
  /** Replaces the whole input of a tool that has yet to run. */
  updatedInput?: Fields;
  /** Stops a tool that has yet to run. The model reads this instead of a result. */
  denial?: string;
  /** Stops the prompt before anything is sent. The user reads this, and all else in the reply is dropped. */
  hold?: string;
}

/** What it takes to hold a prompt. A client lacks it if it cannot tell a person's prompt from a program's. */
export interface Returns {
  /** Whether a person has just typed this prompt into a conversation at rest. In doubt, false. */
  isByHand(
    prompt: { text: string; sessionId: string; transcriptPath: string; at: number },
    place: { home: string; env: Environment },
  ): boolean;
  /** The cache may last this long, whatever lifetime the transcript states. */
  minAwayMs: number;
  /** A sentence on how to keep the prompt through `/clear`. */
  keepingPrompt: string;
}

export interface Hooks {
  /** @param cwd stands in if the payload names no folder. */
  read(payload: Fields, cwd: string, env: Environment): HookInput;
  /** The JSON for a reply that says something. */
  write(reply: HookReply, input: HookInput): object;
  /** A hook's text as the model gets it. */
  labelled?(text: string, input: HookInput): string;
  /** A denial as the model gets it, without the call that it stopped. */
  labelledDenial?(reason: string, input: HookInput): string;
  /** The payload, from the arguments of a hook that calls the running MCP server. */
  payloadFrom?(args: Fields): Fields;
  /** How it takes more than one hook may say: at once, or in parts from several hooks. Absent if it does not. */
  longText?: 'whole' | 'parts';
  /** The folder that it was started in, as a hook's environment has it. */
  projectOf?(env: Environment): string | undefined;
  /** The id of its process, as a hook's environment has it. */
  processOf?(env: Environment): string | undefined;
  /** Its limit on a hook's text is in bytes, not characters. */
  countsBytes?: boolean;
  /** A context's opening slice waits for a prompt, since the client would lose it or has no other event for it. */
  opensAtPrompt?: boolean;
  /** It does not wait for the session hook, so the first prompt's hook may run beside it, or before it. */
  startMayBeLate?: boolean;
  returns?: Returns;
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
    model: textOf(payload.model),
    windowTokens: isCount(windowTokens) && windowTokens > 0 ? windowTokens : undefined,
    agentId: textOf(payload.agent_id),
    agentType: textOf(payload.agent_type),
  };
}

/** @param events the client's names for the events before and after a tool. */
export function readToolCall(
  payload: Fields,
  events: readonly [before: string, after: string],
  actionOf: (name: string, input: Fields, response: unknown) => ToolAction | undefined,
): ToolCall | undefined {
  const hasRun = payload.hook_event_name === events[1];
  if (!hasRun && payload.hook_event_name !== events[0]) return undefined;
  const [name, input] = [textOf(payload.tool_name) ?? '', isObject(payload.tool_input) ? payload.tool_input : {}];
  const action = actionOf(name, input, payload.tool_response);
  return name === ''
    ? undefined
    : { ...(action ?? { kind: 'other' }), name, id: textOf(payload.tool_use_id), input, hasRun };
}

const PATCHED_FILE = /^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)/gm;

/** The files in a patch for `apply_patch`, the tool with which OpenAI's models edit in several clients. */
export const patchedFiles = (patch: string): string[] =>
  [...patch.matchAll(PATCHED_FILE)].map(([, file = '']) => file.trim());

export function writeCommonReply(
  { context, notice, updatedInput, denial, hold }: HookReply,
  { event }: HookInput,
): object {
  if (hold) return { decision: 'block', reason: hold };
  if (denial) {
    const decision = { permissionDecision: 'deny', permissionDecisionReason: denial };
    return { hookSpecificOutput: { hookEventName: event, ...decision }, systemMessage: notice };
  }
  const hookSpecificOutput =
    context || updatedInput ? { hookEventName: event, additionalContext: context, updatedInput } : undefined;
  return { hookSpecificOutput, systemMessage: notice };
}
