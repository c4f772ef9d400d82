import path from 'node:path';
import { isCount } from '../../base/values.js';
import { expandPath } from '../../disk/paths.js';
import type { HookFlags } from '../../session/call.js';
import { labelled } from '../../session/slice-format.js';
import { readState, stateFile, writeState } from '../../session/state.js';
import { DEFAULT_STEPS, type StepSettings } from '../../session/watch/steps.js';
import { describeCrossing, isWorthSaving, type WatchState, watchContext } from '../../session/watch/watch.js';
import { countTokens } from '../../text/tokens.js';
import type { Hook, HookCall, HookReply } from '../hook.js';
import { chargeReminder, mayRemind } from '../reminder.js';

const NAME = 'context-watch';
/** The id is quoted to the model as a tag. */
const PLAIN_ID = /^\w[\w.:-]{0,127}$/;

function stepsFrom(flags: HookFlags): StepSettings {
  return {
    stepPct: flags.percent('step-pct') ?? DEFAULT_STEPS.stepPct,
    minStepTokens: flags.count('min-step-tokens') ?? DEFAULT_STEPS.minStepTokens,
    maxStepPct: flags.percent('max-step-pct') ?? DEFAULT_STEPS.maxStepPct,
  };
}

function readWatchState(file: string): WatchState | undefined {
  const { markTokens, seenBytes } = readState(file) ?? {};
  return isCount(markTokens) && isCount(seenBytes) ? { markTokens, seenBytes } : undefined;
}

function run(call: HookCall): HookReply | undefined {
  const { client, input, flags, env, paths, now } = call;
  const { sessionId, transcriptPath } = input;
  const format = client.transcript;
  if (!format || !sessionId || !PLAIN_ID.test(sessionId) || !transcriptPath) return undefined;

  const file = stateFile(expandPath(flags.text('state-path') ?? path.join(paths.home, NAME), env), sessionId);
  const before = readWatchState(file);
  const windowTokens = flags.count('window-tokens', 1) ?? input.windowTokens;
  const request = {
    format,
    transcriptPath: expandPath(transcriptPath, env),
    env,
    steps: stepsFrom(flags),
    windowTokens,
  };
  const watched = watchContext(request, before);
  if (!watched?.crossing) {
    if (watched && before && isWorthSaving(before, watched.state)) writeState(file, watched.state, now);
    return undefined;
  }

  const reply = describeCrossing(watched.crossing, format.compactCommand, sessionId);
  const tokens = countTokens(labelled(call, reply.context));
  if (!mayRemind(call, NAME, tokens)) return undefined;
  // Saved first: where it cannot be, silence is better than a reminder on every prompt.
  writeState(file, watched.state, now);
  chargeReminder(call, NAME, tokens);
  return reply;
}

export default { name: NAME, run } satisfies Hook;
