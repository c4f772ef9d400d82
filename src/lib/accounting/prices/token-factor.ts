const OLDER_CLAUDE_FACTOR = 1.18;

/** Claude 4.7 brought a tokenizer that needs more tokens for the same text. */
export const CURRENT_CLAUDE_FACTOR = 1.53;

/**
 * Roughly how many of the model's own tokens one o200k_base token is: 1 for anything but Claude. The factors
 * come from users' reports and vary with the text, so whatever is derived from them is labelled an estimate.
 */
export function tokenFactor(model: string): number {
  if (!/claude/i.test(model)) return 1;
  const [, major, minor = '0'] = /claude\D{1,12}(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)/i.exec(model) ?? [];
  const isOlder = Number(major) < 4 || (Number(major) === 4 && Number(minor) < 7);
  return isOlder ? OLDER_CLAUDE_FACTOR : CURRENT_CLAUDE_FACTOR;
}
