// Before an expensive return: the hold on its first prompt, or without that, a notice on a resume.
import { costUsd, priceOf } from '../../accounting/prices/prices.js';
import type { HookReply } from '../../clients/hook-format.js';
import { findSpeaker } from '../../conversations/dialogue/find.js';
import { HANDOFF_BUDGET_TOKENS } from '../../conversations/dialogue/handoff.js';
import { SESSION_HOOK, switchedOffHooks } from '../../disk/hook-health.js';
import { formatCount, plural } from '../../text/display.js';
import { dollars } from '../../text/figures.js';
import type { HookCall } from '../call.js';
import { clientProcessOf } from '../carry/carry.js';
import { handoffTokens } from '../carry/hand-off.js';
import { leaveHandoff, pendingHandoff, withdrawHandoff } from '../carry/pending.js';
import { allowedTokens, siteOfCall } from '../carry/send.js';
import { type ColdReturn, coldReturnOf, isHoldOn } from './cold-return.js';
import { lastHoldOf, noteHold } from './holds.js';

/** What the input line holds when `/clear` is typed after a prompt that the client has put back there. */
const GLUED_CLEAR = /\S\s*\/clear\s*$/;

const UNITS = [
  ['day', 24 * 60 * 60_000],
  ['hour', 60 * 60_000],
  ['minute', 60_000],
] as const;

/** "Away 3 hours: this would resend 190,000 tokens, about $0.90." */
function costOfReturn({ input, now }: HookCall, cold: ColdReturn, subject: string): string {
  const { at, promptTokens, cacheLifetime, model = input.model ?? '', speed } = cold;
  const [unit, unitMs] = UNITS.find(([, length]) => now - at >= 2 * length) ?? UNITS[2];
  const away = plural(Math.round((now - at) / unitMs), unit);
  const price = priceOf(model, promptTokens, speed);
  const usd = price && costUsd(price, { [cacheLifetime === '1h' ? 'cacheWrite1h' : 'cacheWrite5m']: promptTokens });
  const tokens = formatCount(Math.round(promptTokens / 1000) * 1000);
  return `Away ${away}: ${subject} would resend ${tokens} tokens${usd ? `, about ${dollars(usd)}` : ''}.`;
}

/** Undefined lets the prompt through. */
export function holdAtPrompt(call: HookCall): HookReply | undefined {
  const { client, input, paths, env, now } = call;
  const { sessionId, prompt: text, event } = input;
  const { returns } = client.hooks;
  if (!returns || !event || !sessionId || !text || !isHoldOn(call)) return undefined;
  const cold = coldReturnOf(call);
  const speaker = findSpeaker(client.id);
  if (!cold || !speaker) return undefined;

  const site = siteOfCall(call);
  const recipient = { home: paths.home, site, clearedBy: clientProcessOf(call) };
  const held = lastHoldOf(paths.home, sessionId);
  if (held && held.at > cold.at) {
    if (pendingHandoff(recipient, now)?.sessionId !== sessionId) return undefined;
    if (GLUED_CLEAR.test(text) && !held.hadClear) {
      noteHold(paths.home, sessionId, { ...held, hadClear: true });
      return {
        hold: `Nothing was sent: /clear works only in an empty input line. Delete it. ${returns.keepingPrompt}`,
      };
    }
    // The user goes on here, so a later /clear forgets as it always does.
    withdrawHandoff(recipient);
    return undefined;
  }

  const budgetTokens = allowedTokens(call, HANDOFF_BUDGET_TOKENS);
  if (budgetTokens === 0 || switchedOffHooks(env).includes(SESSION_HOOK.command)) return undefined;
  const { transcriptPath } = cold;
  if (!returns.isByHand({ text, sessionId, transcriptPath, at: now }, site)) return undefined;
  const source = { client: speaker, path: transcriptPath, sessionId };
  const tokens = handoffTokens(site, source, budgetTokens);
  if (tokens === 0) return undefined;

  // Noted first: a hold that cannot be noted would come again at every try.
  noteHold(paths.home, sessionId, { at: now, hadClear: GLUED_CLEAR.test(text) });
  leaveHandoff(recipient, source, budgetTokens, now);
  const size = formatCount(Number(tokens.toPrecision(2)));
  const offer = `Type /clear and send it again to go on from a ${size}-token handoff, or just send it again.`;
  return { hold: [costOfReturn(call, cold, 'this'), offer, returns.keepingPrompt].join('\n') };
}

export function noticeAtResume(call: HookCall): HookReply | undefined {
  if (call.input.source !== 'resume' || isHoldOn(call) || allowedTokens(call, 1) === 0) return undefined;
  const cold = coldReturnOf(call);
  return cold && { notice: costOfReturn(call, cold, 'going on here') };
}
