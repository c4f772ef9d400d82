// With events in Claude Code's spelling, it sends Claude Code's names for fields and tools too, but its own arguments.
import { textOf } from '../../base/values.js';
import { type Hooks, patchedFiles, readCommonInput, readToolCall, type ToolAction } from '../hook-format.js';
import { textAt } from '../settings.js';

function actionOf(payload: Record<string, unknown>, name: string): ToolAction | undefined {
  const input = payload.tool_input;
  const [file, text] = [textAt(input, 'path'), textAt(payload, 'tool_result', 'text_result_for_llm')];
  if (name === 'Read') return { kind: 'read', file, text, textAsSent: () => text };
  if (name === 'Bash') return { kind: 'command', command: textAt(input, 'command'), output: text };
  if (name !== 'Edit' && name !== 'Write') return undefined;
  return { kind: 'edit', files: file ? [file] : patchedFiles(textOf(input) ?? textAt(input, 'input')) };
}

export const hooks: Hooks = {
  read(payload, cwd) {
    const input = readCommonInput(payload, cwd);
    const isCompacting = input.event === 'PreCompact';
    return {
      ...input,
      // That one payload names no event.
      event: input.event ?? (input.agentId && 'SubagentStart'),
      // In a sub-agent, `session_id` is the sub-agent's own.
      sessionId: textOf(payload.parent_agent_id) ?? input.sessionId,
      isBare: input.agentType !== 'general-purpose',
      source: isCompacting ? 'compact' : input.source === 'new' ? 'startup' : input.source,
      tool: readToolCall(payload, ['PreToolUse', 'PostToolUse'], (name) => actionOf(payload, name)),
    };
  },
  write: ({ context, denial }) =>
    denial ? { permissionDecision: 'deny', permissionDecisionReason: denial } : { additionalContext: context },
  labelled: (text, { tool }) =>
    tool
      ? `Tool "${tool.name}" succeeded. Additional guidance from postToolUse hooks:\n${text}`
      : `<system_reminder>\n${text}\n</system_reminder>`,
  labelledDenial: (reason) => `Denied by preToolUse hook: ${reason}`,
  // No hook can add text after a compaction until the next prompt.
  opensAtPrompt: true,
  startMayBeLate: true,
};
