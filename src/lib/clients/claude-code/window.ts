import type { Environment } from '../../base/values.js';

const STANDARD_WINDOW = 200_000;
const LARGE_WINDOW = 1_000_000;
/** Claude Code gives its current models this much before it compacts, less a reserve for the summary. */
const COMPACTION_WINDOW = 400_000;
const COMPACTION_RESERVE = 33_000;

/** Claude 4 and earlier, also under a cloud provider's prefix. Claude Code gives any other id the large window. */
const STANDARD_MODEL = /claude-(?:(?:opus|sonnet|haiku)-)?[1-4](?!\d)/i;

export function windowTokens(model: string | undefined, env: Environment): number {
  if (!model || /^(1|true|yes|on)$/i.test(env.CLAUDE_CODE_DISABLE_1M_CONTEXT ?? '')) return STANDARD_WINDOW;
  return STANDARD_MODEL.test(model) && !/\[1m\]/i.test(model) ? STANDARD_WINDOW : LARGE_WINDOW;
}

export function compactsAtTokens(model: string | undefined, window: number, env: Environment): number | undefined {
  const chosen = Number(env.CLAUDE_CODE_AUTO_COMPACT_WINDOW);
  if (chosen > COMPACTION_RESERVE) return Math.min(chosen, window) - COMPACTION_RESERVE;
  const hasOwnPoint = model !== undefined && !STANDARD_MODEL.test(model) && window > COMPACTION_WINDOW;
  return hasOwnPoint ? COMPACTION_WINDOW - COMPACTION_RESERVE : undefined;
}
