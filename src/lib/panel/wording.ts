// The words that all three faces share. It runs in the browser too, so it imports nothing of Node's.
import { formatCount, plural } from '../text/display.js';
import type { MemoryOrder, MemoryView, Pricing, ReceiptView, Summary } from './views.js';

export const AGAINST_EVERYTHING = 'against loading everything in scope';
export const KILL_SWITCH_ON = 'Kill switch is on: no memory is injected';
export const KILL_SWITCH_EFFECT = 'Every agent gets no memory until you turn it off.';
export const DELETE_EFFECT = 'It is never recalled again. To keep it unused, disable it instead.';

export const MEMORY_ORDERS: readonly MemoryOrder[] = ['newest', 'least-recalled', 'most-recalled'];

export const FIRST_STEPS = [
  { command: 'thrift audit', effect: 'See what your instruction files cost.' },
  { command: 'thrift init', effect: 'Connect your agent, so that it recalls by itself.' },
  { command: 'thrift slim', effect: 'Move what is rarely needed out of every request.' },
  { command: 'thrift remember "…"', effect: 'Store a fact, then try thrift recall.' },
] as const;

export const NO_AGENTS = 'No agent has recalled anything yet. Connect one with "thrift init".';
export const NO_MEMORIES = 'Nothing is stored yet. Try: thrift remember "Money is stored as integer cents."';
export const NO_RECEIPTS = 'Every recall leaves a receipt here. Try: thrift recall "your task"';

export function signed(count: number): string {
  return `${count > 0 ? '+' : ''}${formatCount(count)}`;
}

export function percent(ratio: number): string {
  // A saving is never rounded up to everything.
  return `${formatCount(ratio < 1 ? Math.min(99, ratio * 100) : 100)}%`;
}

export function dollars(amount: number | null): string {
  if (amount === null) return 'unknown';
  const size = Math.abs(amount);
  const [whole, cents] = size.toFixed(size > 0 && size < 0.01 ? 4 : 2).split('.');
  return `${amount < 0 ? '-' : ''}$${formatCount(Number(whole))}.${cents}`;
}

/** 950, 1.2k, 34k, 5.6M. */
export function compact(count: number): string {
  const size = Math.abs(count);
  const [unit, suffix] =
    size >= 999.5e6 ? [1e9, 'B'] : size >= 999_500 ? [1e6, 'M'] : size >= 1000 ? [1e3, 'k'] : [1, ''];
  return `${Number((count / unit).toFixed(size / unit < 10 && unit > 1 ? 1 : 0))}${suffix}`;
}

export function ago(at: number, now: number): string {
  if (at === 0) return 'undated';
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / 60 / 24)}d ago`;
}

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** `Mar 7` for 2026-03-07. */
export function dayName(day: string): string {
  return `${MONTHS[Number(day.slice(5, 7)) - 1]} ${Number(day.slice(8))}`;
}

/** Paths in a store may come from another system. */
export function folderName(folder: string): string {
  return folder.split(/[\\/]/).findLast(Boolean) ?? folder;
}

/** `org`, `project shop`, `agent qa`. */
export function scopeName({ scope, project, agentId, sessionId }: MemoryView): string {
  if (scope === 'project' && project) return `project ${folderName(project.path)}`;
  const owner = scope === 'agent' ? agentId : scope === 'session' ? sessionId : undefined;
  return owner ? `${scope} ${owner}` : scope;
}

export function hasNoFigures({ runs, creditedTokens, chargedTokens }: Summary): boolean {
  return runs + creditedTokens + chargedTokens === 0;
}

export function netBreakdown({ creditedTokens, chargedTokens }: Summary): string {
  return `${formatCount(creditedTokens)} kept out of contexts, ${formatCount(chargedTokens)} put in by Thrift`;
}

/** What to do when the net figure is no saving. */
export function netAdvice({ netSavedTokens, creditedTokens }: Summary): string | undefined {
  if (netSavedTokens >= 0) return undefined;
  return creditedTokens === 0
    ? 'Thrift has cost more than it saved: only "thrift slim" takes text out of a context.'
    : 'Thrift has cost more than it saved. Lower the budgets of the agents that cost most.';
}

export function moneyAssumptions({ model, requestsPerContext, tokenFactor, usdPerMillionTokens }: Pricing): string {
  if (usdPerMillionTokens === null) return `The price of ${model} is unknown. Name another with --model.`;
  const counts =
    tokenFactor === 1 ? 'o200k_base counts' : `o200k_base counts ×${tokenFactor}, which only approximates Claude's`;
  return `Assumes ${model} list prices and ${plural(requestsPerContext, 'cached request')} a context. Tokens are ${counts}.`;
}

export function proxyVerdict({ proxy }: Summary): string | undefined {
  const { requests, pricedRequests, costUsd, savedUsd } = proxy;
  if (requests === 0) return undefined;
  if (pricedRequests === 0) return `${plural(requests, 'request')}, none with a known price.`;
  const effect = savedUsd < 0 ? `A loss of about ${dollars(-savedUsd)}` : `About ${dollars(savedUsd)} saved`;
  const priced = pricedRequests < requests ? `${formatCount(pricedRequests)} of ` : '';
  return `${effect} on ${priced}${plural(requests, 'request')} that cost ${dollars(costUsd)}.`;
}

export function qualityVerdict({ pairedRuns: { pairs, sameOutcome } }: Summary): string | undefined {
  if (pairs === 0) return undefined;
  return `${formatCount(sameOutcome)} of ${plural(pairs, 'paired task')} ended the same with full and thin memory.`;
}

/** What the reader should know before trusting the sums. */
export function caveats({ runsWithoutNet, syntheticRuns, warnings }: Summary): string[] {
  return [
    ...(runsWithoutNet > 0 ? [`Net leaves out ${plural(runsWithoutNet, 'run')} in thrift-memory 0.0.7's format.`] : []),
    ...(syntheticRuns > 0 ? [`The sums include ${plural(syntheticRuns, 'synthetic run')}.`] : []),
    ...warnings,
  ];
}

/** The labels and prices that only some receipts have. */
export function receiptNotes({ mode, taskId, outcome, synthetic, model, costUsd, savedUsd }: ReceiptView): string[] {
  return [
    mode && `${mode} memory`,
    taskId && `task ${taskId}`,
    outcome && `outcome ${outcome}`,
    synthetic && 'synthetic',
    model,
    costUsd !== undefined && `cost ${dollars(costUsd)}`,
    savedUsd !== undefined && (savedUsd < 0 ? `lost ${dollars(-savedUsd)}` : `saved ${dollars(savedUsd)}`),
  ].filter((note): note is string => !!note);
}
