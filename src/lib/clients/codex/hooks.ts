import { textOf } from '../../base/values.js';
import {
  type Hooks,
  patchedFiles,
  readCommonInput,
  readToolCall,
  type ToolAction,
  writeCommonReply,
} from '../hook-format.js';
import { textAt } from '../settings.js';
import { returns } from './returns.js';

/** It has no tool for reading: it reads with the shell. */
function actionOf(name: string, input: Record<string, unknown>, response: unknown): ToolAction | undefined {
  const command = textAt(input, 'command');
  if (name === 'apply_patch') return { kind: 'edit', files: patchedFiles(command) };
  return name === 'Bash' ? { kind: 'command', command, output: textOf(response) ?? '' } : undefined;
}

export const hooks: Hooks = {
  read: (payload, cwd) => ({
    ...readCommonInput(payload, cwd),
    tool: readToolCall(payload, ['PreToolUse', 'PostToolUse'], actionOf),
  }),
  write: writeCommonReply,
  countsBytes: true,
  longText: 'parts',
  returns,
  // It runs a hook through the user's shell, and only these put the hook in their own place, as Codex's child.
  processOf: ({ SHELL = 'sh' }) =>
    process.platform !== 'win32' && /\b(ba|da|z)?sh$/.test(SHELL) ? String(process.ppid) : undefined,
};
