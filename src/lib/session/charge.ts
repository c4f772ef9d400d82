// Text that a hook adds without a recall: whether it may, and what it costs.
import { allowanceFor } from '../accounting/controls.js';
import { appendMeterRow, meteredProject } from '../accounting/meter/rows.js';
import { ThriftError } from '../base/errors.js';
import { findProject } from '../disk/project.js';
import type { HookCall } from './call.js';
import { contextIdOf } from './context-state.js';

/** Whether the owner's controls let the hook, as an agent of that name, add this many tokens. */
export function mayRemind({ paths, report }: HookCall, hookName: string, tokens: number): boolean {
  const { budgetTokens, limitedBy, notice } = allowanceFor(paths.controlPath, hookName, tokens);
  if (limitedBy === 'damaged-controls') report(new ThriftError('damaged_controls', notice ?? limitedBy));
  return budgetTokens >= tokens;
}

/** Charges text that is not a recall to the net ledger. A call by hand reaches no context and costs nothing. */
export function chargeText({ client, input, paths, now, report }: HookCall, hookName: string, tokens: number): void {
  if (!input.sessionId) return;
  try {
    appendMeterRow(paths.meterPath, {
      at: now,
      agentId: hookName,
      injectedTokens: 0,
      baselineTokens: 0,
      savedTokens: 0,
      via: hookName,
      kind: 'ledger',
      netTokens: -tokens,
      netItems: { hook: -tokens },
      contextId: contextIdOf({ sessionId: input.sessionId, subAgentId: input.agentId }),
      project: meteredProject(findProject(input.launchFolder)),
      client: client.id,
    });
  } catch (error) {
    report(error);
  }
}
