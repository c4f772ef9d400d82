// A sub-agent's task shows only in the call that starts it, so what bears on the task is added to it there.

import { ContextLog } from '../accounting/ledger/context-log.js';
import { NetChange } from '../accounting/ledger/net-change.js';
import { switchedOffHooks } from '../disk/hook-health.js';
import { HookContext } from './context.js';
import type { HookCall, HookReply } from './hook.js';
import { openingAsk, pushFor, recallFor, START_BUDGET_TOKENS } from './push.js';
import { taskIn } from './task.js';
import { TOOL_HOOK } from './tool-results.js';

export function briefSubAgent(call: HookCall): HookReply | undefined {
  const { toolInput = {}, toolUseId = 'task', sessionId } = call.input;
  const { prompt, subagent_type: type } = toolInput;
  const task = typeof prompt === 'string' ? taskIn(prompt) : undefined;
  if (!task) return undefined;

  // The sub-agent has no id yet. Its context is acted out here, and counted when it really starts.
  const agentType = typeof type === 'string' && type !== '' ? type : 'general-purpose';
  const input = { ...call.input, agentId: toolUseId, agentType };
  const context = new HookContext({ ...call, input }, TOOL_HOOK, new ContextLog());
  context.begin(new NetChange());
  if (!switchedOffHooks(call.env).includes('session-context')) {
    const opening = recallFor(context, { ...openingAsk(sessionId, START_BUDGET_TOKENS), metering: 'never' });
    context.log.add({ held: opening.fingerprints });
  }

  const { context: slice, notice } = pushFor(context, { task }, (text) => `\n\n${text}`);
  context.settle();
  return slice ? { updatedInput: { ...toolInput, prompt: `${prompt}\n\n${slice}` }, notice } : undefined;
}
