import type { ClientCost, NextStep } from './report.js';

export function nextStep(client: ClientCost): NextStep {
  if (client.startTokens === 0)
    return { message: 'Keep decisions between sessions.', command: 'thrift remember "..."' };
  return { message: 'See what could move out of the start.', command: 'thrift slim' };
}
