// From Cursor's documentation: it was never run. That promises no text with a prompt, so the prompt hook is not wired.

import path from 'node:path';
import { parseJsonObject, textOf } from '../../base/values.js';
import { isInside } from '../../disk/paths.js';
import { splitLine } from '../../text/shell-line.js';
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

/** The file that a call is about, or the folder that its command enters. */
function targetOf(tool: ToolAction | undefined): string {
  if (tool?.kind === 'command') return splitLine(tool.command).find(([program]) => program === 'cd')?.[1] ?? '';
  return (tool?.kind === 'edit' ? tool.files[0] : tool?.kind === 'read' ? tool.file : undefined) ?? '';
}

/** The innermost, in a workspace of several. */
const rootHolding = (roots: readonly string[], target: string): string | undefined =>
  roots.filter((root) => isInside(root, target)).sort((one, other) => other.length - one.length)[0];

export const hooks: Hooks = {
  read(payload, cwd, env) {
    const tool = readToolCall(payload, ['preToolUse', 'postToolUse'], (name, args) =>
      actionOf(name, args, textAt(payload, 'tool_output')),
    );
    // The user's hooks run in ~/.cursor, and `cwd` may be empty.
    const roots = stringsOf(payload.workspace_roots);
    const firstRoot = env.CURSOR_PROJECT_DIR || (roots[0] ?? cwd);
    const input = readCommonInput(payload, firstRoot);
    const workingFolder = path.resolve(input.cwd, textAt(tool?.input, 'working_directory'));
    const holder = roots.length > 1 ? rootHolding(roots, path.resolve(workingFolder, targetOf(tool))) : undefined;
    return {
      ...input,
      sessionId: textOf(payload.conversation_id) ?? input.sessionId,
      cwd: workingFolder,
      launchFolder: holder ?? firstRoot,
      source: SOURCES[input.event ?? ''],
      tool,
    };
  },
  // Some versions show the model only the message for the user.
  write: ({ context, denial }) =>
    denial ? { permission: 'deny', agent_message: denial, user_message: denial } : { additional_context: context },
};
