import { isObject, textOf } from '../../base/values.js';
import { type Hooks, readCommonInput, type ToolAction, type ToolCall, writeCommonReply } from '../hook-format.js';
import { stringsOf, textAt, valueAt } from '../settings.js';

const THRIFT_TOOL = /^mcp__(?:.*[_-])?thrift(?:[_-]memory)?__(\w+)$/;

function actionOf(name: string, input: Record<string, unknown>, response: unknown): ToolAction | undefined {
  switch (name) {
    case 'Read': {
      const text = textAt(response, 'file', 'content');
      const numbered = (): string[] => text.split('\n').map((line, at) => `${at + 1}\t${line}`);
      return { kind: 'read', file: textAt(input, 'file_path'), text, textAsSent: () => numbered().join('\n') };
    }
    case 'Bash':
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

function toolCallOf(payload: Record<string, unknown>): ToolCall | undefined {
  const hasRun = payload.hook_event_name === 'PostToolUse';
  if (!hasRun && payload.hook_event_name !== 'PreToolUse') return undefined;
  const [name, input] = [textAt(payload, 'tool_name'), isObject(payload.tool_input) ? payload.tool_input : {}];
  const action = actionOf(name, input, payload.tool_response);
  return action && { ...action, name, id: textOf(payload.tool_use_id), input, hasRun };
}

export const hooks: Hooks = {
  read(payload, cwd, env) {
    const input = readCommonInput(payload, cwd);
    return { ...input, launchFolder: (input.event && env.CLAUDE_PROJECT_DIR) || input.cwd, tool: toolCallOf(payload) };
  },
  write: writeCommonReply,
  labelled: (text, { event, tool }) => `${tool ? `${event}:${tool.name}` : event} hook additional context: ${text}`,
};
