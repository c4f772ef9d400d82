// SessionStart from every source, and SubagentStart. Neither needs a matcher.
import { NetChange } from '../../accounting/ledger/net-change.js';
import { HookContext } from '../context.js';
import type { Hook, HookCall, HookReply } from '../hook.js';
import { openingAsk, pushOpening, START_BUDGET_TOKENS } from '../push.js';
import { unansweredSlices } from '../replay.js';

function startOf(context: HookContext): HookReply | undefined {
  const { input, flags } = context.call;
  const ask = openingAsk(input.sessionId, flags.count('budget') ?? START_BUDGET_TOKENS);
  const isKnown = context.log.opening !== undefined;

  if (input.source === 'fork') {
    // The client replays the parent's slices, and later hooks learn from the transcript which they were.
    if (!isKnown) context.begin();
    context.log.add({ done: ['fork'] });
    return undefined;
  }
  if (input.source === 'resume' || (isKnown && input.agentId)) {
    if (!isKnown) context.begin();
    context.hasOpened = true;
    context.catchUp();
    const hasSlice = isKnown || context.log.held.size > 0;
    return pushOpening(context, hasSlice ? { ...ask, footer: undefined, accepts: ({ pinned }) => !!pinned } : ask);
  }
  // A call by hand reaches no context, and a hook that is wired twice reaches only one.
  const isCounted = input.sessionId !== undefined && !(isKnown && input.source === 'startup');
  context.begin(isCounted ? context.netChange : new NetChange());
  if (input.source === 'compact')
    for (const slice of unansweredSlices(context.transcript)) context.inherit(slice, true);
  if (!input.agentId) context.log.add({ done: ['replay'] });
  return pushOpening(context, ask);
}

function run(call: HookCall): HookReply | undefined {
  const context = new HookContext(call, 'session-start');
  let reply: HookReply | undefined;
  // The context is counted even if recall fails, and gets its slice even if the home is read-only.
  context.tolerating(() => {
    reply = startOf(context);
  });
  context.tolerating(() => context.settle());
  if (call.input.source === 'startup') context.sweep();
  return reply;
}

export default { name: 'session-context', run } satisfies Hook;
