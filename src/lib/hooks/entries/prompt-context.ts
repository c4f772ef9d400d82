// Runs for each prompt. It needs no matcher.
import { SESSION_HOOK, switchedOffHooks } from '../../disk/hook-health.js';
import { carryAtPrompt } from '../../session/carry/at-prompt.js';
import { type HookContext, inContext } from '../../session/context.js';
import { deliver } from '../../session/deliver.js';
import { holdAtPrompt } from '../../session/pause/hold.js';
import { pushOpening, START_BUDGET_TOKENS } from '../../session/push.js';
import { taskIn } from '../../session/task.js';
import type { Hook, HookCall, HookReply } from '../hook.js';
import { joinReplies } from '../output.js';
import contextWatch from './context-watch.js';

const NAME = 'prompt-context';

/** The session hook's slice, for a client that would have lost it there. */
function pushDueOpening(context: HookContext): (HookReply & { due: 'first' | 'again' }) | undefined {
  const { state, call } = context;
  const isOnItsWay = call.client.hooks.startMayBeLate && !switchedOffHooks(call.env).includes(SESSION_HOOK.command);
  const budgetTokens = state.openingBudgetTokens ?? (isOnItsWay ? START_BUDGET_TOKENS : undefined);
  if (!state.isOpeningDue || budgetTokens === undefined) return undefined;
  const isRepeat = state.hasHadOpening;
  state.add({ isOpeningDue: false, hasHadOpening: true, openingBudgetTokens: budgetTokens });
  return { ...pushOpening(context, budgetTokens, isRepeat), due: isRepeat ? 'again' : 'first' };
}

function push(call: HookCall, opening: HookReply | undefined): HookReply | undefined {
  const task = taskIn(call.input.prompt);
  if (!task) return opening;
  return inContext(call, NAME, (context) => {
    context.precedingText = opening?.context ? `${opening.context}\n` : '';
    const pushed = deliver(context, { occasion: { kind: 'prompt', prompt: task }, ask: { task } });
    return opening?.context && !pushed.context ? opening : joinReplies([opening, pushed]);
  });
}

function run(call: HookCall): HookReply | undefined {
  try {
    // A held prompt reaches no model, so nothing may be pushed with it.
    const hold = holdAtPrompt(call);
    if (hold) return hold;
  } catch (error) {
    call.report(error);
  }
  const opening = call.client.hooks.opensAtPrompt ? inContext(call, SESSION_HOOK.agentId, pushDueOpening) : undefined;
  const pushed = push(call, opening);
  try {
    return joinReplies([carryAtPrompt(call, opening?.due, pushed?.context ?? ''), pushed]);
  } catch (error) {
    call.report(error);
    return pushed;
  }
}

export default {
  name: NAME,
  run,
  alongside: ({ flags }) => (flags.isOn('watch') ? [contextWatch] : []),
} satisfies Hook;
