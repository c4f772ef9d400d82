// From Cursor's documentation: it was never run. That promises no text with a prompt, so the prompt hook is not wired.
import path from 'node:path';
import { parseJsonObject, textOf } from '../../base/values.js';
import { type Hooks, readCommonInput, readToolCall, type ToolAction } from '../hook-format.js';
import { stringsOf, textAt } from '../settings.js';

const SOURCES: Record<string, string> = { sessionStart: 'startup', preCompact: 'compact' };

/** @param output JSON, as text. */
function actionOf(name: string, input: Record<string, unknown>, output: string): ToolAction | undefined {
  const [file, result] = [textAt(input, 'file_path') || textAt(input, 'path'), parseJsonObject(output)];
  if (name === 'Write') return { kind: 'edit', files: [file] };
  if (name === 'Shell') return { kind: 'command', command: textAt(input, 'command'), output: textAt(result, 'stdout') };
  const text = textAt(result, 'content');
  return name === 'Read' ? { kind: 'read', file, text, textAsSent: () => text } : undefined;
}

export const hooks: Hooks = {
  read(payload, cwd, env) {
    // The user's hooks run in ~/.cursor, and `cwd` may be empty.
    const launchFolder = env.CURSOR_PROJECT_DIR || (stringsOf(payload.workspace_roots)[0] ?? cwd);
    const input = readCommonInput(payload, launchFolder);
    const tool = readToolCall(payload, ['preToolUse', 'postToolUse'], (name, args) =>
      actionOf(name, args, textAt(payload, 'tool_output')),
    );
    return {
      ...input,
      sessionId: textOf(payload.conversation_id) ?? input.sessionId,
      cwd: path.resolve(input.cwd, textAt(tool?.input, 'working_directory')),
      launchFolder,
      source: SOURCES[input.event ?? ''],
      tool,
    };
  },
  // Some versions show the model only the message for the user.
  write: ({ context, denial }) =>
    denial ? { permission: 'deny', agent_message: denial, user_message: denial } : { additional_context: context },
};
