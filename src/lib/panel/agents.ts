import type { Controls } from '../accounting/controls.js';
import { addTallies, netIn, type Tally } from '../accounting/meter/summary/tally.js';
import type { Prices } from '../accounting/saving/prices.js';
import { SESSION_HOOK } from '../disk/hook-health.js';
import type { Collection } from '../memory/index/collections.js';
import { figuresOf } from './figures.js';
import type { AgentView } from './views.js';
import { REMINDERS } from './wording.js';

/** What a hook does for a session's main agent is metered, and can be limited, under the hook's name. */
const HOOKS = [SESSION_HOOK.agentId, 'prompt-context', 'tool-context', 'before-command', ...REMINDERS];

/** Every agent that has a receipt, a limit or a memory. Largest net saving first. Its tallies are by project. */
export function agentViews(
  tallies: ReadonlyMap<string, ReadonlyMap<string, Tally>>,
  collections: readonly Collection[],
  { agentBudgets, mutedAgents }: Controls,
  prices: Prices,
): AgentView[] {
  const memories = new Map(
    collections.flatMap(({ owner, records }) => (owner.agentId && records ? [[owner.agentId, records]] : [])),
  );
  const agents = [...new Set([...tallies.keys(), ...agentBudgets.keys(), ...mutedAgents, ...memories.keys()])];
  return agents
    .map((agentId): AgentView => {
      const own = tallies.get(agentId) ?? new Map<string, Tally>();
      const tally = addTallies(own.values());
      return {
        agentId,
        kind: HOOKS.includes(agentId) ? 'hook' : 'agent',
        ...figuresOf(tally),
        estimatedUsd: prices.usd(own, netIn),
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
