import { ThriftError } from '../base/errors.js';
import { isCount, isObject, parseJsonObject } from '../base/values.js';
import { decodeText } from '../text/encoding.js';

/** What the client sent, checked once. A field that is empty or of the wrong type is absent. */
export interface HookInput {
  /** The client's own name for the event. Absent when the hook is run by hand. */
  event?: string;
  sessionId?: string;
  transcriptPath?: string;
  /** Where the agent is now; the process's folder if the client did not say. */
  cwd: string;
  /** SessionStart: `startup`, `resume`, `fork`, `clear` or `compact`. */
  source?: string;
  prompt?: string;
  model?: string;
  windowTokens?: number;
  /** Set inside a sub-agent: its instance and its kind. */
  agentId?: string;
  agentType?: string;
  toolName?: string;
  toolUseId?: string;
  toolInput?: Record<string, unknown>;
  /** Its shape depends on the tool. */
  toolResponse?: unknown;
}

export function parseHookInput(bytes: Buffer, defaultCwd: string): HookInput {
  const json = decodeText(bytes).text.trim();
  const fields = json === '' ? {} : parseJsonObject(json);
  if (!fields) {
    const message = `The ${bytes.length} bytes on stdin are not one JSON object. Check the command in the client's hook settings.`;
    throw new ThriftError('invalid_hook_input', message);
  }
  const text = (name: string): string | undefined => {
    const value = fields[name];
    return typeof value === 'string' && value !== '' ? value : undefined;
  };
  const windowTokens = isObject(fields.context_window) ? fields.context_window.context_window_size : undefined;
  return {
    event: text('hook_event_name'),
    sessionId: text('session_id'),
    transcriptPath: text('transcript_path'),
    cwd: text('cwd') ?? defaultCwd,
    source: text('source'),
    prompt: text('prompt'),
    model: text('model'),
    windowTokens: isCount(windowTokens) && windowTokens > 0 ? windowTokens : undefined,
    agentId: text('agent_id'),
    agentType: text('agent_type'),
    toolName: text('tool_name'),
    toolUseId: text('tool_use_id'),
    toolInput: isObject(fields.tool_input) ? fields.tool_input : undefined,
    toolResponse: fields.tool_response,
  };
}
