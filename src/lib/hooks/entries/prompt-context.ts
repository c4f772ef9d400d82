// Runs for each prompt. It needs no matcher.
import { SESSION_HOOK } from '../../disk/hook-health.js';
import { type HookContext, inContext } from '../../session/context.js';
import { pushFor, pushOpening } from '../../session/push.js';
import { taskIn } from '../../session/task.js';
import type { Hook, HookCall, HookReply } from '../hook.js';

const NAME = 'prompt-context';

/** The session hook's slice, for a client that would have lost it there. */
function pushDueOpening(context: HookContext): HookReply | undefined {
  const { log } = context;
  if (!log.isOpeningDue || log.openingBudgetTokens === undefined) return undefined;
  log.add({ isOpeningDue: false });
  return pushOpening(context, log.openingBudgetTokens, !log.isFirst('opening-slice'));
}

function run(call: HookCall): HookReply | undefined {
  const opening = call.client.hooks.opensAtPrompt ? inContext(call, SESSION_HOOK.agentId, pushDueOpening) : undefined;
  const task = taskIn(call.input.prompt);
  if (!task) return opening;
  return inContext(call, NAME, (context) => {
    context.precedingText = opening?.context ? `${opening.context}\n` : '';
    const pushed = pushFor(context, { task });
    if (!pushed.context) return opening?.context ? opening : pushed;
    return {
      context: context.precedingText + pushed.context,
      notice: `${opening?.notice ?? ''} ${pushed.notice ?? ''}`.trim(),
    };
  });
}

export default { name: NAME, run } satisfies Hook;
