import type { ContextWindow } from '../../clients/transcript-format.js';

export interface StepSettings {
  stepPct: number;
  minStepTokens: number;
  maxStepPct: number;
}

export const DEFAULT_STEPS: StepSettings = { stepPct: 20, minStepTokens: 80_000, maxStepPct: 50 };

/** How long before the client's own compaction the last reminder comes: room for a turn or two. */
const LAST_CALL_TOKENS = 30_000;

/** The ceiling beats the floor, so that a small window still has a step. */
export function stepTokens(windowTokens: number, { stepPct, minStepTokens, maxStepPct }: StepSettings): number {
  const wanted = Math.max((stepPct * windowTokens) / 100, minStepTokens);
  return Math.max(1, Math.round(Math.min(wanted, (maxStepPct * windowTokens) / 100)));
}

/**
 * The highest mark at or below `tokens`, or 0. Marks are the multiples of the step, and one more shortly before
 * the client compacts unless a step already falls there: 200k, 337k, 400k... for 1M compacted at 367k.
 */
export function markReached(tokens: number, window: ContextWindow, settings: StepSettings): number {
  const step = stepTokens(window.windowTokens, settings);
  const stepBelow = (count: number): number => count - (count % step);
  const { compactsAtTokens = 0 } = window;
  const lastCall = compactsAtTokens - LAST_CALL_TOKENS;
  const isLastCallDue = tokens >= lastCall && stepBelow(compactsAtTokens) < lastCall;
  return Math.max(stepBelow(tokens), isLastCallDue ? lastCall : 0);
}
