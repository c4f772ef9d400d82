import { ThriftError } from '../base/errors.js';
import { requireCount } from '../base/values.js';
import { siteOf } from '../clients/site.js';
import { HANDOFF_BUDGET_TOKENS } from '../conversations/dialogue/handoff.js';
import { recallEarlier } from '../session/carry/earlier.js';
import type { CallContext } from './tool.js';

interface Arguments {
  task?: string;
  tokenBudget?: unknown;
  agentId?: string;
}

/** The receipt is a recall's. The text follows as a block of its own, since JSON's escapes would cost tokens. */
export function earlierReply(context: CallContext, { task, tokenBudget, agentId }: Arguments): string[] {
  const { workspace, place, caller, clientId, contextId } = context;
  if (!place)
    throw new ThriftError('no_conversation', 'This server has no project folder, so it has no conversations.');
  const usual = task?.trim() ? context.defaultBudgetTokens : HANDOFF_BUDGET_TOKENS;
  const { text, receipt, conversation, note } = recallEarlier(workspace, {
    site: siteOf(place),
    task,
    budgetTokens: requireCount('tokenBudget', tokenBudget ?? usual),
    agentId: agentId || caller?.agentId,
    asker: { sessionId: caller?.sessionId, client: clientId },
    receipt: { via: 'mcp', contextId },
  });
  return [JSON.stringify({ memories: [], ...receipt, conversation, note }), ...(text ? [text] : [])];
}
