// It never grants a permission. It adds text, or arguments to a call, and holds a command back once for its rules.
// As a process, it is reached only by the calls that ../tool-gate.ts lets through.
import type { ToolCall } from '../../clients/hook-format.js';
import { briefSubAgent } from '../briefing.js';
import type { Hook, HookCall, HookReply } from '../hook.js';
import { afterCommand, afterRead, afterSchemasLoaded } from '../tool-results.js';
import { afterFiles, beforeCommand, TOOL_HOOK } from '../triggers.js';
import contextWatch from './context-watch.js';

/** An MCP call says nothing of who makes it, so the server is told through one more argument. */
function introduceCaller(
  { input: { sessionId, agentId, agentType } }: HookCall,
  tool: ToolCall,
): HookReply | undefined {
  if (!sessionId) return undefined;
  const thriftCaller = { sessionId, subAgentId: agentId, agentId: agentId && agentType };
  return { updatedInput: { ...tool.input, thriftCaller } };
}

function run(call: HookCall): HookReply | undefined {
  const { tool } = call.input;
  if (!tool) return undefined;
  if (!tool.hasRun) {
    if (tool.kind === 'command') return beforeCommand(call, tool);
    if (tool.kind === 'delegate') return briefSubAgent(call, tool);
    return tool.kind === 'thrift' ? introduceCaller(call, tool) : undefined;
  }
  if (tool.kind === 'edit') return afterFiles(call, tool.files);
  if (tool.kind === 'read') return afterRead(call, tool);
  if (tool.kind === 'command') return afterCommand(call, tool);
  return tool.kind === 'load-schemas' ? afterSchemasLoaded(call, tool) : undefined;
}

export default {
  name: TOOL_HOOK,
  run,
  alongside: ({ input }) => (input.tool?.hasRun ? [contextWatch] : []),
} satisfies Hook;
