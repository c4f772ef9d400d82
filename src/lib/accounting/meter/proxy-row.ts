import type { MeterRow } from './rows.js';

/** What the provider reported, in its own tokens. The parts of the prompt do not overlap. */
export interface ProviderUsage {
  /** The part of the prompt that was neither read from the cache nor written to it. */
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** How many of `cacheWriteTokens` were written for an hour, at a higher price. */
  cacheWrite1hTokens?: number;
  outputTokens: number;
  /** Anthropic's fast mode, at a higher price. */
  speed?: 'fast';
}

/** Why a request went upstream above its budget. */
export type OverBudgetReason =
  /** Tools, system text and the current turn, which always stay, exceed it by themselves. */
  | 'required-content'
  /** The current turn has grown past it, and history is cut only when the next one begins. */
  | 'mid-turn'
  /** The provider refused the trimmed history, because its reasoning was signed over the whole one. */
  | 'signed-history'
  /** The provider holds the history. */
  | 'server-state'
  /** The body is not a conversation that Thrift can read. */
  | 'unreadable'
  | 'kill-switch';

/**
 * The receipt of one proxied request. `baselineTokens` is the prompt that the client sent and `injectedTokens` the
 * one that went upstream. It has no `netTokens`, which is counted once per context, whereas these recur per request.
 */
export interface ProxyRow extends Omit<MeterRow, 'netTokens' | 'kind'> {
  via: 'proxy';
  /** This and all the fields below are missing from rows that thrift-memory 0.0.7 wrote. */
  model?: string;
  trim?: 'safe' | 'hard' | 'off';
  /** The upstream's HTTP status. */
  status?: number;
  retries?: number;
  usage?: ProviderUsage;
  budgetTokens?: number;
  overBudget?: OverBudgetReason;
  /** `usage` at list prices. Absent when the price or the usage is unknown. */
  costUsd?: number;
  /** The estimated cost of the untrimmed request less `costUsd`: negative for a loss, absent when `costUsd` is. */
  savedUsd?: number;
}
