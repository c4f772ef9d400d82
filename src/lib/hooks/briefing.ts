// A sub-agent's task shows only in the call that starts it, so what bears on the task is added to it there.

import { NetChange } from '../accounting/ledger/net-change.js';
import type { ToolCall } from '../clients/hook-format.js';
import { SESSION_HOOK, switchedOffHooks } from '../disk/hook-health.js';
import { HookContext } from '../session/context.js';
import { ContextState } from '../session/context-state.js';
import { deliver } from '../session/deliver.js';
import { openingAsk, recallFor, START_BUDGET_TOKENS } from '../session/push.js';
import { taskIn } from '../session/task.js';
import type { HookCall, HookReply } from './hook.js';
import { TOOL_HOOK } from './triggers.js';

function openingBudgetOf({ input: { sessionId }, paths }: HookCall): number {
  const main = new ContextState(sessionId && ContextState.fileOf(paths.home, { sessionId }));
  return main.subAgentBudgetTokens ?? main.openingBudgetTokens ?? START_BUDGET_TOKENS;
}

export function briefSubAgent(call: HookCall, tool: ToolCall<'delegate'>): HookReply | undefined {
  const task = taskIn(tool.task);
  if (!task) return undefined;

  // The sub-agent has no id yet. Its context is acted out here, and counted when it really starts.
  const input = { ...call.input, agentId: tool.id ?? 'task', agentType: tool.agentType };
  const context = new HookContext({ ...call, input }, TOOL_HOOK, new ContextState());
  context.begin(new NetChange());
  if (!switchedOffHooks(call.env).includes(SESSION_HOOK.command)) {
    // Under the session hook's own name, so that the owner's limits on it count too.
    const opener = new HookContext(context.call, SESSION_HOOK.agentId, context.state);
    const opening = recallFor(opener, { ...openingAsk(input.sessionId, openingBudgetOf(call)), metering: 'never' });
    context.state.add({ held: opening.fingerprints });
  }

  const { context: slice, notice } = deliver(context, {
    occasion: { kind: 'prompt', prompt: task },
    ask: { task },
    asSent: (text) => `\n\n${text}`,
  });
  context.settle();
  return slice ? { updatedInput: tool.inputWithTask(`${tool.task}\n\n${slice}`), notice } : undefined;
}
