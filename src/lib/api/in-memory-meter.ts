import { sum } from '../base/values.js';
import type { AgentRollup, MeterEvent } from './types.js';

function rollUp(agentId: string, events: readonly MeterEvent[]): AgentRollup {
  const injectedTokens = sum(events, (event) => event.injectedTokens);
  const baselineTokens = sum(events, (event) => event.baselineTokens);
  const savedTokens = baselineTokens - injectedTokens;
  const savingsRatio = baselineTokens === 0 ? 0 : savedTokens / baselineTokens;
  return { agentId, runs: events.length, injectedTokens, baselineTokens, savedTokens, savingsRatio };
}

/** Keeps receipts for the life of the process. `since` is a time in epoch milliseconds. */
export class InMemoryMeter {
  private readonly events: MeterEvent[] = [];

  record(event: MeterEvent): void {
    this.events.push(event);
  }

  recordRecall(
    agentId: string,
    at: number,
    { injectedTokens, baselineTokens }: Pick<MeterEvent, 'injectedTokens' | 'baselineTokens'>,
  ): void {
    this.record({ at, agentId, injectedTokens, baselineTokens });
  }

  rollupByAgent(agentId: string, since = 0): AgentRollup {
    return rollUp(
      agentId,
      this.events.filter((event) => event.agentId === agentId && event.at >= since),
    );
  }

  /** One rollup for each agent, largest saving first. */
  rollupFleet(since = 0): AgentRollup[] {
    const agentIds = new Set(this.events.filter((event) => event.at >= since).map((event) => event.agentId));
    return [...agentIds]
      .map((agentId) => this.rollupByAgent(agentId, since))
      .sort((a, b) => b.savedTokens - a.savedTokens);
  }

  all(): MeterEvent[] {
    return [...this.events];
  }
}
