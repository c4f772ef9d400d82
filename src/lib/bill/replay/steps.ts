// A conversation's requests, with what every replay of them needs to know.
import { type ModelPrice, priceOf } from '../../accounting/prices/prices.js';
import { tokenFactor } from '../../accounting/prices/token-factor.js';
import { sum } from '../../base/values.js';
import { compactionsOf, REREAD_WITHIN_REQUESTS } from '../../conversations/compactions.js';
import type { Billed, Request, Thread } from '../../conversations/conversation.js';
import { dayOf } from '../../conversations/days.js';
import { type Aftermath, aftermathOf, openingOf } from './assumptions.js';

/** How the recorded conversation came to a new context. */
export interface Restart {
  /** `full` is a compaction that the client made by itself. `unknown` may be either that or the user's. */
  cause: 'full' | 'user' | 'unknown' | 'handoff';
  summaryTokens: number;
}

export interface Step {
  request: Request;
  previous: Request | undefined;
  /** A fork's copy, or a request before the period, shapes the context and costs nothing. */
  isCounted: boolean;
  restart?: Restart;
  /** What followed the client's own compaction of this request's context, if one came. */
  comingAftermath?: Aftermath;
  /** What it adds of files that the agent had read before the last restart. */
  rereadTokens: number;
  /** Some models charge more in a large context. */
  priceAt(contextTokens: number): ModelPrice | undefined;
}

export interface Course {
  steps: Step[];
  openingTokens: number;
}

/** A compaction of unknown cause was the client's own if the window was this full. */
const FULL_SHARE = 0.8;
/** Prices change only at multiples of this. */
const PRICE_STEP_TOKENS = 1000;

export const isCounted = ({ isCopy, at }: Billed, since: string | undefined): boolean =>
  !isCopy && (since === undefined || dayOf(at) >= since);

const pricers = new Map<string, Step['priceAt']>();

/** Looking a price up takes far longer than replaying a request. */
function pricerFor({ model, speed }: Request): Step['priceAt'] {
  const key = `${speed} ${model}`;
  const known = pricers.get(key);
  if (known) return known;
  const prices = new Map<number, ModelPrice | undefined>();
  const priceAt = (contextTokens: number): ModelPrice | undefined => {
    const steps = Math.ceil(contextTokens / PRICE_STEP_TOKENS);
    if (!prices.has(steps)) prices.set(steps, priceOf(model, steps * PRICE_STEP_TOKENS, speed));
    return prices.get(steps);
  };
  pricers.set(key, priceAt);
  return priceAt;
}

export function courseOf(thread: Thread, since?: string): Course {
  const { requests, windowTokens = Infinity } = thread;
  const steps = requests.map(
    (request, at): Step => ({
      request,
      previous: requests[at - 1],
      isCounted: isCounted(request, since),
      rereadTokens: 0,
      priceAt: pricerFor(request),
    }),
  );
  const openingTokens = openingOf(thread);
  let contextStart = 0;
  for (const compaction of compactionsOf(thread)) {
    const { requestIndex, trigger, before, rereads } = compaction;
    const first = steps[requestIndex];
    if (!first || !before) continue;
    const aftermath = aftermathOf(compaction, openingTokens);
    const isFull = trigger ? trigger === 'auto' : before.contextTokens >= FULL_SHARE * windowTokens;
    first.restart = { cause: isFull ? 'full' : trigger ? 'user' : 'unknown', summaryTokens: aftermath.summaryTokens };
    if (isFull) for (const step of steps.slice(contextStart, requestIndex)) step.comingAftermath = aftermath;
    contextStart = requestIndex;
    for (const [at, step] of steps.slice(requestIndex, requestIndex + rereads.length).entries())
      step.rereadTokens = (rereads[at] ?? 0) * tokenFactor(before.model);
  }
  return { steps, openingTokens };
}

/** Two conversations as one, of which the second began from the first one's handoff. */
export function withHandoff(first: Course, { steps: [opening, ...rest] }: Course): Course {
  const previous = first.steps.at(-1)?.request;
  const joint: Step[] = opening ? [{ ...opening, previous, restart: { cause: 'handoff', summaryTokens: 0 } }] : [];
  const known = new Set(
    first.steps.flatMap(({ request }) => request.added.map(({ source }) => source.is === 'read' && source.file)),
  );
  const factor = tokenFactor(previous?.model ?? '');
  const after = rest.map((step, at): Step => {
    const reread = step.request.added.filter(({ source }) => source.is === 'read' && known.has(source.file));
    return at < REREAD_WITHIN_REQUESTS ? { ...step, rereadTokens: factor * sum(reread, ({ tokens }) => tokens) } : step;
  });
  return { ...first, steps: [...first.steps, ...joint, ...after] };
}
