import { formatTime } from '../lib/base/time.js';
import { findClient } from '../lib/clients/registry.js';
import type { Summary } from '../lib/conversations/dialogue/latest.js';
import type { Earlier } from '../lib/session/carry/earlier.js';
import type { Handoff } from '../lib/session/carry/hand-off.js';
import { plural } from '../lib/text/display.js';

/** Some ids begin with the time, so conversations that begin together share their first eight characters. */
const SHOWN_ID_LENGTH = 13;

function nameOf({ client, sessionId, lastActive }: Summary | Handoff): string {
  const id = sessionId.slice(0, SHOWN_ID_LENGTH);
  return `${id} (${findClient(client)?.name}, ${formatTime(Date.parse(lastActive))})`;
}

export function describeHandoff(handoff: Handoff): string {
  const { messageCount, tokens, otherRecentCount } = handoff;
  const others = ` This project has ${plural(otherRecentCount, 'other recent conversation')}: see "thrift handoff --list".`;
  const size = `${plural(messageCount, 'message')} from you, ${plural(tokens, 'token')}`;
  return `Handoff of conversation ${nameOf(handoff)}: ${size}.${otherRecentCount > 0 ? others : ''}`;
}

export function describeNext(handoff: Handoff): string {
  const next =
    "The next new context in this project gets it. Type /clear, or start any client that has Thrift's hooks, within an hour.";
  return `${describeHandoff(handoff)}\n${next}`;
}

export function describeList(conversations: readonly Summary[]): string {
  const lines = conversations.map((it) => `${nameOf(it)}, ${plural(it.messageCount, 'message')}\n  ${it.title}`);
  return [...lines, '', 'Take one with "thrift handoff --session ID".'].join('\n');
}

export function describeEarlier({ receipt, conversation }: Earlier): string {
  const { injectedTokens, skippedForBudget, skippedTokensForBudget } = receipt;
  const from = `${findClient(conversation?.client)?.name} conversation ${conversation?.sessionId.slice(0, SHOWN_ID_LENGTH)}`;
  const more = ` ${plural(skippedForBudget, 'more passage')} (${plural(skippedTokensForBudget, 'token')}) did not fit the budget.`;
  return `Receipt: ${plural(injectedTokens, 'token')} from ${from}.${skippedForBudget > 0 ? more : ''}`;
}
