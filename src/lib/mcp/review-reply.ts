import { DEFAULT_AGENT_ID } from '../memory/recall/request.js';
import type { Caller } from '../memory/recall/visibility.js';
import { review } from '../memory/review/review.js';
import { type MemoryRecord, shortId } from '../memory/store/record.js';
import type { Workspace } from '../memory/workspace.js';
import { countTokens } from '../text/tokens.js';

function isVisible({ scope, agentId, sessionId, disabled }: MemoryRecord, caller: Caller): boolean {
  if (disabled) return false;
  if (scope === 'agent') return agentId === caller.agentId;
  return scope === 'session' ? sessionId === caller.sessionId : scope === 'project' || scope === 'org';
}

/** The findings about memories that the caller can see. They are an injection, so the owner's controls bind them. */
export function reviewReply(workspace: Workspace, caller: Caller, limit: number, capTokens: number): string[] {
  const { budgetTokens, notice } = workspace.allowance(caller.agentId || DEFAULT_AGENT_ID, capTokens);
  const findings = review(workspace).filter(({ memories }) => memories.every((memory) => isVisible(memory, caller)));
  const shown: string[] = [];
  let tokens = countTokens('[]');
  for (const { reason, memories } of findings) {
    if (shown.length >= limit) break;
    const json = JSON.stringify({ reason, memories: memories.map(({ id, text }) => ({ id: shortId(id), text })) });
    const withIt = tokens + countTokens(json) + 1;
    if (withIt > budgetTokens) continue;
    shown.push(json);
    tokens = withIt;
  }
  const more = findings.length - shown.length;
  return [`[${shown.join()}]`, ...(more > 0 ? [notice ?? `${more} more not shown.`] : [])];
}
