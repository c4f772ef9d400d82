// It never grants or denies a permission: it only adds text, or arguments to a call.
import type { ToolCall } from '../../clients/hook-format.js';
import { briefSubAgent } from '../briefing.js';
import type { Hook, HookCall, HookReply } from '../hook.js';
import { afterCommand, afterRead, afterSchemasLoaded, TOOL_HOOK } from '../tool-results.js';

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
    if (tool.kind === 'delegate') return briefSubAgent(call, tool);
    return tool.kind === 'thrift' ? introduceCaller(call, tool) : undefined;
  }
  if (tool.kind === 'read') return afterRead(call, tool);
  if (tool.kind === 'command') return afterCommand(call, tool);
  return tool.kind === 'load-schemas' ? afterSchemasLoaded(call, tool) : undefined;
}

export default { name: TOOL_HOOK, run } satisfies Hook;
