import type { Environment } from '../../base/values.js';
import type { WatchedClient } from './records.js';
import type { ContextSize } from './transcript.js';

const STANDARD_WINDOW = 200_000;
const LARGE_WINDOW = 1_000_000;
/** Claude Code gives its current models this much before it compacts, less a reserve for the summary. */
const COMPACTION_WINDOW = 400_000;
const COMPACTION_RESERVE = 33_000;

/** Claude 4 and earlier, also under a cloud provider's prefix. Claude Code gives any other id the large window. */
const STANDARD_MODEL = /claude-(?:(?:opus|sonnet|haiku)-)?[1-4](?!\d)/i;

export interface ContextWindow {
  windowTokens: number;
  /** Where the client compacts by itself, if that is known. */
  compactsAtTokens?: number;
}

function claudeWindow(model: string | undefined, env: Environment): number {
  if (!model || /^(1|true|yes|on)$/i.test(env.CLAUDE_CODE_DISABLE_1M_CONTEXT ?? '')) return STANDARD_WINDOW;
  return STANDARD_MODEL.test(model) && !/\[1m\]/i.test(model) ? STANDARD_WINDOW : LARGE_WINDOW;
}

function claudeCompactionPoint(model: string | undefined, windowTokens: number, env: Environment): number | undefined {
  const chosen = Number(env.CLAUDE_CODE_AUTO_COMPACT_WINDOW);
  if (chosen > COMPACTION_RESERVE) return Math.min(chosen, windowTokens) - COMPACTION_RESERVE;
  const hasOwnPoint = model !== undefined && !STANDARD_MODEL.test(model) && windowTokens > COMPACTION_WINDOW;
  return hasOwnPoint ? COMPACTION_WINDOW - COMPACTION_RESERVE : undefined;
}

function inferWindow(client: WatchedClient, size: ContextSize, env: Environment): number {
  const assumed = size.windowTokens ?? (client === 'gemini' ? LARGE_WINDOW : claudeWindow(size.model, env));
  // A request that was answered fitted, so usage past the assumed window disproves it.
  return size.isEstimate || size.tokens <= assumed ? assumed : Math.ceil(size.tokens / LARGE_WINDOW) * LARGE_WINDOW;
}

/** `givenTokens` is a window that the user or the client stated, which beats the inferred one. */
export function windowFor(
  client: WatchedClient,
  size: ContextSize,
  env: Environment,
  givenTokens?: number,
): ContextWindow {
  const windowTokens = givenTokens ?? inferWindow(client, size, env);
  const compactsAtTokens = client === 'claude-code' ? claudeCompactionPoint(size.model, windowTokens, env) : undefined;
  return { windowTokens, compactsAtTokens };
}
