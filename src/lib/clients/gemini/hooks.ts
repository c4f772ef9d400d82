import path from 'node:path';
import { type Hooks, readCommonInput, readToolCall, type ToolAction, writeCommonReply } from '../hook-format.js';
import { textAt } from '../settings.js';

/** Without a terminal, earlier hooks' text stands in front of the prompt. */
const HOOK_TEXT = /^(\s*<hook_context>.*?<\/hook_context>)+/s;

function actionOf(name: string, input: Record<string, unknown>, response: unknown): ToolAction | undefined {
  const [file, text] = [textAt(input, 'file_path'), textAt(response, 'llmContent')];
  if (name === 'read_file') return { kind: 'read', file, text, textAsSent: () => text };
  if (name === 'replace' || name === 'write_file') return { kind: 'edit', files: [file] };
  if (name !== 'run_shell_command') return undefined;
  return { kind: 'command', command: textAt(input, 'command'), output: text.replace(/^Output: /m, '') };
}

export const hooks: Hooks = {
  read(payload, cwd) {
    const input = readCommonInput(payload, cwd);
    const tool = readToolCall(payload, ['BeforeTool', 'AfterTool'], actionOf);
    const folder = tool?.kind === 'command' ? textAt(tool.input, 'dir_path') : '';
    return { ...input, cwd: path.resolve(input.cwd, folder), prompt: input.prompt?.replace(HOOK_TEXT, ''), tool };
  },
  write: (reply, input) =>
    reply.denial
      ? { decision: 'deny', reason: reply.denial, systemMessage: reply.notice }
      : writeCommonReply(reply, input),
  labelled: (text) => `<hook_context>${text}</hook_context>`,
  // SessionStart's text is discarded after /clear, and a resume drops the whole message that starts with it.
  opensAtPrompt: true,
  longText: 'whole',
};
