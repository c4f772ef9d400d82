// Runs for each prompt, and inside `tool-context` after each tool call.
import { statOrNothing } from '../../disk/files.js';
import { withLock } from '../../disk/lock.js';
import { MemoryStore } from '../../memory/memory-store.js';
import { chargeText, mayRemind } from '../../session/charge.js';
import { coldReturnOf, isHoldOn } from '../../session/pause/cold-return.js';
import { labelled } from '../../session/slice-format.js';
import { writeState } from '../../session/state.js';
import { describeSaved, savedUnder } from '../../session/watch/saved.js';
import { WATCH_HOOK, type Watched, watchSession } from '../../session/watch/session-watch.js';
import { describeCrossing, sessionTag } from '../../session/watch/watch.js';
import { countTokens } from '../../text/tokens.js';
import type { Hook, HookCall, HookReply } from '../hook.js';

const WAIT_MS = 2000;

/** The reminder matters more than its list. */
function savedSoFar({ paths, stores, report }: HookCall, sessionId: string): string | undefined {
  try {
    const store = stores?.get(paths.storePath) ?? new MemoryStore({ path: paths.storePath, waitMs: WAIT_MS });
    stores?.set(paths.storePath, store);
    const texts = statOrNothing(paths.storePath) ? savedUnder(store, sessionTag(sessionId)) : [];
    return texts && describeSaved(texts);
  } catch (error) {
    report(error);
    return undefined;
  }
}

function actOn(call: HookCall, watched: Watched | undefined): HookReply | undefined {
  const format = call.client.transcript;
  if (!watched || !format) return undefined;
  const { sessionId, file, state, crossing } = watched;
  if (!crossing) {
    writeState(file, state, call.now);
    return undefined;
  }

  // The prompt's other hook may be holding it, so the reminder waits for the next tool call or prompt.
  if (!call.input.tool && coldReturnOf(call) && isHoldOn(call)) return undefined;

  const tokensOf = (context: string): number => countTokens(labelled(call, context));
  const { context: request, notice } = describeCrossing(crossing, format.compactCommand, sessionId);
  if (!mayRemind(call, WATCH_HOOK, tokensOf(request))) return undefined;
  const whole = [request, savedSoFar(call, sessionId) ?? []].flat().join(' ');
  const context = mayRemind(call, WATCH_HOOK, tokensOf(whole)) ? whole : request;
  // Saved first: where it cannot be, silence is better than a reminder on every prompt.
  writeState(file, state, call.now);
  chargeText(call, WATCH_HOOK, tokensOf(context));
  return { context, notice };
}

function run(call: HookCall): HookReply | undefined {
  const watched = watchSession(call);
  if (!watched || !call.input.tool) return actOn(call, watched);
  // Parallel tool calls fire their hooks at once, and only the first may remind.
  return withLock(watched.file, () => actOn(call, watchSession(call)), WAIT_MS);
}

export default { name: WATCH_HOOK, run } satisfies Hook;
