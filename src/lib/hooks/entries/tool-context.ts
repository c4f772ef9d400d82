// For Claude Code only. Wire it exactly so; each line is one handler, and `if` is a field of the handler:
//
//   PreToolUse   matcher ^(Agent|Task|mcp__(.*[_-])?thrift([_-]memory)?__.*)$
//   PostToolUse  matcher ^(Read|ToolSearch)$
//   PostToolUse  matcher ^Bash$    if Bash(git *)
//   PostToolUse  matcher ^Bash$    if Bash(*.thrift/*)
//
// It never grants or denies a permission: it only adds text, or arguments to a call.
import { thriftToolOf } from '../../accounting/ledger/overhead.js';
import { briefSubAgent } from '../briefing.js';
import type { Hook, HookCall, HookReply } from '../hook.js';
import { afterCommand, afterRead, afterToolSearch, TOOL_HOOK } from '../tool-results.js';

/** An MCP call says nothing of who makes it, so the server is told through one more argument. */
function introduceCaller({ input: { toolInput, sessionId, agentId, agentType } }: HookCall): HookReply | undefined {
  if (!sessionId) return undefined;
  const thriftCaller = { sessionId, subAgentId: agentId, agentId: agentId && agentType };
  return { updatedInput: { ...toolInput, thriftCaller } };
}

function run(call: HookCall): HookReply | undefined {
  const { event, toolName = '' } = call.input;
  if (call.client !== 'claude-code') return undefined;
  if (event === 'PreToolUse') {
    if (toolName === 'Agent' || toolName === 'Task') return briefSubAgent(call);
    return thriftToolOf(toolName) ? introduceCaller(call) : undefined;
  }
  if (event !== 'PostToolUse') return undefined;
  if (toolName === 'Read') return afterRead(call);
  if (toolName === 'Bash') return afterCommand(call);
  return toolName === 'ToolSearch' ? afterToolSearch(call) : undefined;
}

export default { name: TOOL_HOOK, run } satisfies Hook;
