import { chargeText, mayRemind } from '../../session/charge.js';
import { countTokens } from '../../text/tokens.js';
import type { Hook, HookCall, HookReply } from '../hook.js';

const NAME = 'pre-compact';

/** Short, because after a manual /compact the client echoes it into the new context. */
const GUIDANCE =
  "Keep in the summary: decisions and their reasons, the user's constraints and corrections, unfinished work, " +
  'and exact paths and commands.';

function run(call: HookCall): HookReply | undefined {
  const tokens = countTokens(GUIDANCE);
  if (!mayRemind(call, NAME, tokens)) return undefined;
  chargeText(call, NAME, tokens);
  return { context: GUIDANCE };
}

export default { name: NAME, format: 'plain', run } satisfies Hook;
