import type { Environment } from '../../base/values.js';

const STANDARD_WINDOW = 200_000;
export const LARGE_WINDOW = 1_000_000;

/** Claude 4 and earlier, also under a cloud provider's prefix. Claude Code gives any other id the large window. */
export const STANDARD_MODEL = /claude-(?:(?:opus|sonnet|haiku)-)?[1-4](?!\d)/i;

export const isOn = (value: unknown): boolean => /^(1|true|yes|on)$/i.test(String(value));

export function windowTokens(model: string | undefined, env: Environment): number {
  if (!model || isOn(env.CLAUDE_CODE_DISABLE_1M_CONTEXT)) return STANDARD_WINDOW;
  return STANDARD_MODEL.test(model) && !/\[1m\]/i.test(model) ? STANDARD_WINDOW : LARGE_WINDOW;
}
