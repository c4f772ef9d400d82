import type { Controls } from '../accounting/controls.js';
import { emptyTally, type Tally } from '../accounting/meter/summary/tally.js';
import { SESSION_HOOK } from '../disk/hook-health.js';
import type { Collection } from '../memory/index/collections.js';
import { estimateUsd, figuresOf } from './figures.js';
import type { AgentView, Pricing } from './views.js';
import { REMINDERS } from './wording.js';

/** What a hook does for a session's main agent is metered, and can be limited, under the hook's name. */
const HOOKS = [SESSION_HOOK.agentId, 'prompt-context', 'tool-context', 'before-command', ...REMINDERS];

/** Every agent that has a receipt, a limit or a memory. Largest net saving first. */
export function agentViews(
  tallies: ReadonlyMap<string, Tally>,
  collections: readonly Collection[],
  { agentBudgets, mutedAgents }: Controls,
  pricing: Pricing,
): AgentView[] {
  const memories = new Map(
    collections.flatMap(({ owner, records }) => (owner.agentId && records ? [[owner.agentId, records]] : [])),
  );
  const agents = [...new Set([...tallies.keys(), ...agentBudgets.keys(), ...mutedAgents, ...memories.keys()])];
  return agents
    .map((agentId): AgentView => {
      const tally = tallies.get(agentId) ?? emptyTally();
      const figures = figuresOf(tally);
      return {
        agentId,
        kind: HOOKS.includes(agentId) ? 'hook' : 'agent',
        ...figures,
        estimatedUsd: estimateUsd(pricing, figures.netSavedTokens),
        proxySavedUsd: tally.pricedRequests > 0 ? tally.proxySavedUsd : null,
        budget: agentBudgets.get(agentId) ?? null,
        disabled: mutedAgents.has(agentId),
        memoryCount: memories.get(agentId) ?? 0,
      };
    })
    .sort(
      (a, b) =>
        b.netSavedTokens - a.netSavedTokens || b.savedTokens - a.savedTokens || (a.agentId < b.agentId ? -1 : 1),
    );
}
