import { parseJsonObject, textOf } from '../../base/values.js';
import { type Hooks, readCommonInput, readToolCall, type ToolAction, writeCommonReply } from '../hook-format.js';
import { stringsOf, textAt, valueAt } from '../settings.js';
import { returns } from './returns.js';

const THRIFT_TOOL = /^mcp__(?:.*[_-])?thrift(?:[_-]memory)?__(\w+)$/;

function actionOf(name: string, input: Record<string, unknown>, response: unknown): ToolAction | undefined {
  switch (name) {
    case 'Read': {
      const text = textAt(response, 'file', 'content');
      const numbered = (): string[] => text.split('\n').map((line, at) => `${at + 1}\t${line}`);
      return { kind: 'read', file: textAt(input, 'file_path'), text, textAsSent: () => numbered().join('\n') };
    }
    case 'Edit':
    case 'MultiEdit':
    case 'Write':
    case 'NotebookEdit':
      return { kind: 'edit', files: [textAt(input, 'file_path') || textAt(input, 'notebook_path')] };
    case 'Bash':
    case 'PowerShell':
      return { kind: 'command', command: textAt(input, 'command'), output: textAt(response, 'stdout') };
    case 'Agent':
    case 'Task':
      return {
        kind: 'delegate',
        task: textAt(input, 'prompt'),
        agentType: textAt(input, 'subagent_type') || 'general-purpose',
        inputWithTask: (prompt) => ({ ...input, prompt }),
      };
    case 'ToolSearch': {
      const tools = stringsOf(valueAt(response, 'matches'));
      const thriftTools = tools.flatMap((tool) => THRIFT_TOOL.exec(tool)?.[1] ?? []);
      return { kind: 'load-schemas', query: textAt(input, 'query'), tools, thriftTools };
    }
    default:
      return THRIFT_TOOL.test(name) ? { kind: 'thrift' } : undefined;
  }
}

/** In a call to the server every value is text, and a field that the event lacks is empty. See served-hook.ts. */
function payloadFrom({
  tool_input,
  content,
  stdout,
  matches,
  ...fields
}: Record<string, unknown>): Record<string, unknown> {
  const tool_response = { file: { content }, stdout, ...parseJsonObject(`{"matches":${textOf(matches) ?? '[]'}}`) };
  return { ...fields, tool_input: parseJsonObject(textOf(tool_input) ?? ''), tool_response };
}

export const hooks: Hooks = {
  read(payload, cwd, env) {
    const input = readCommonInput(payload, cwd);
    const tool = readToolCall(payload, ['PreToolUse', 'PostToolUse'], actionOf);
    return { ...input, launchFolder: (input.event && env.CLAUDE_PROJECT_DIR) || input.cwd, tool };
  },
  payloadFrom,
  longText: 'parts',
  projectOf: (env) => env.CLAUDE_PROJECT_DIR,
  processOf: (env) => env.CLAUDE_PID,
  returns,
  write: writeCommonReply,
  labelled: (text, { event, tool }) => `${tool ? `${event}:${tool.name}` : event} hook additional context: ${text}`,
  labelledDenial: (reason, { event, tool }) => `${event}:${tool?.name} hook error: ${reason}`,
};
