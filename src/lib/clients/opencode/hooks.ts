// The payloads come from hooks/opencode.js, with OpenCode's own tools and arguments in them.
import path from 'node:path';
import { textOf } from '../../base/values.js';
import { type Hooks, patchedFiles, readCommonInput, readToolCall, type ToolAction } from '../hook-format.js';
import { textAt } from '../settings.js';

function actionOf(name: string, input: Record<string, unknown>, response: unknown): ToolAction | undefined {
  const [file, output] = [textAt(input, 'filePath'), textOf(response) ?? ''];
  if (name === 'read') return { kind: 'read', file, text: output.replace(/^\d+: /gm, ''), textAsSent: () => output };
  if (name === 'edit' || name === 'write') return { kind: 'edit', files: [file] };
  if (name === 'apply_patch') return { kind: 'edit', files: patchedFiles(textAt(input, 'patchText')) };
  return name === 'bash' ? { kind: 'command', command: textAt(input, 'command'), output } : undefined;
}

export const hooks: Hooks = {
  read(payload, cwd) {
    const input = readCommonInput(payload, cwd);
    const tool = readToolCall(payload, ['before', 'after'], actionOf);
    return { ...input, cwd: path.resolve(input.cwd, textAt(tool?.input, 'workdir')), tool };
  },
  write: ({ context, denial }) => ({ context, denial }),
  longText: 'whole',
};
