// A session's start from every source, and a sub-agent's. Neither needs a matcher.

import { NetChange } from '../../accounting/ledger/net-change.js';
import { SESSION_HOOK } from '../../disk/hook-health.js';
import { carryAtStart, carryInTurn } from '../../session/carry/carry.js';
import { contextFileOf, HookContext, inTurn } from '../../session/context.js';
import { ContextState } from '../../session/context-state.js';
import { noticeAtResume } from '../../session/pause/hold.js';
import { pushOpening, START_BUDGET_TOKENS } from '../../session/push.js';
import { unansweredSlices } from '../../session/replay.js';
import type { Hook, HookCall, HookReply } from '../hook.js';
import { joinReplies } from '../output.js';

/** A sub-agent's briefing leaves out what its opening will hold, so it must know that budget beforehand. */
function noteBudget({ call: { input, paths }, state }: HookContext, budgetTokens: number): void {
  if (!input.agentId) state.add({ openingBudgetTokens: budgetTokens });
  if (!input.agentId || !input.sessionId || input.source === 'compact') return;
  const parent = new ContextState(ContextState.fileOf(paths.home, { sessionId: input.sessionId }));
  if (parent.subAgentBudgetTokens !== budgetTokens) parent.add({ subAgentBudgetTokens: budgetTokens });
  parent.save();
}

function startOf(context: HookContext): HookReply | undefined {
  const { client, input, flags } = context.call;
  const { state } = context;
  const budgetTokens = flags.count('budget') ?? START_BUDGET_TOKENS;
  const isKnown = state.opening !== undefined;
  if (isKnown && input.source === 'startup' && client.hooks.startMayBeLate) {
    state.add({ openingBudgetTokens: budgetTokens });
    return undefined;
  }
  // A sub-agent that is sent another message starts again under its old id.
  const isResumed = input.source === 'resume' || (isKnown && input.agentId !== undefined && input.source !== 'compact');
  // A call by hand reaches no context, and a hook that is wired twice reaches only one.
  const isCounted = input.sessionId !== undefined && !(isKnown && input.source === 'startup');
  if (!isKnown || !(isResumed || input.source === 'fork')) context.begin(isCounted ? undefined : new NetChange());

  if (!client.hooks.opensAtPrompt) context.tolerating(() => noteBudget(context, budgetTokens));

  if (input.source === 'fork') {
    // The client replays the parent's slices, and later hooks learn from the transcript which they were.
    state.add({ isFork: true });
    return undefined;
  }
  context.hasOpened = true;
  if (client.hooks.opensAtPrompt && input.event) {
    // The prompt hook takes it from here. It trusts only the state that it kept itself, and else the transcript.
    if (isKnown && state.openingBudgetTokens === undefined) context.begin(new NetChange());
    state.add({ openingBudgetTokens: budgetTokens, isOpeningDue: true, seenBytes: state.seenBytes ?? 0 });
    return undefined;
  }
  if (isResumed) {
    context.catchUp();
    return pushOpening(context, budgetTokens, isKnown || state.held.size > 0);
  }
  if (input.source === 'compact')
    for (const slice of unansweredSlices(client.transcript, context.transcript)) context.inherit(slice, true);
  // A new sub-agent's task may hold a slice, which its first tool call finds in the transcript.
  if (!input.agentId || input.source === 'compact') state.add({ hasReplayed: true });
  return pushOpening(context, budgetTokens, false);
}

function openContext(call: HookCall): HookReply | undefined {
  const state = new ContextState(contextFileOf(call));
  const agentType = call.input.agentType ?? (call.input.agentId && state.opening?.agentType);
  const context = new HookContext({ ...call, input: { ...call.input, agentType } }, SESSION_HOOK.agentId, state);
  let reply: HookReply | undefined;
  // The context is counted even if recall fails, and gets its slice even if the home is read-only.
  context.tolerating(() => {
    reply = startOf(context);
  });
  context.tolerating(() => context.settle());
  if (call.input.source === 'startup') context.sweep();
  return reply;
}

function run(call: HookCall): HookReply | undefined {
  const part = call.flags.count('part', 1) ?? 1;
  if (part > 1) return carryInTurn(call, part);
  const opening = inTurn(call, () => openContext(call));
  try {
    const carried = call.client.hooks.opensAtPrompt ? undefined : carryAtStart(call, opening?.context);
    return joinReplies([noticeAtResume(call), carried, opening]);
  } catch (error) {
    call.report(error);
    return opening;
  }
}

export default { name: SESSION_HOOK.command, run } satisfies Hook;
