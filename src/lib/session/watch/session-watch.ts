// One session's watch, as the prompt hook and the tool hook share it.
import path from 'node:path';
import { isCount } from '../../base/values.js';
import { expandPath } from '../../disk/paths.js';
import type { HookCall } from '../call.js';
import { readState, stateFile, writeState } from '../state.js';
import { DEFAULT_STEPS, type StepSettings } from './steps.js';
import { type Crossing, isWorthSaving, type WatchState, watchContext } from './watch.js';

export const WATCH_HOOK = 'context-watch';
/** The id is quoted to the model as a tag. */
const PLAIN_ID = /^\w[\w.:-]{0,127}$/;

type WatchCall = Omit<HookCall, 'client'> & { client: Pick<HookCall['client'], 'transcript' | 'tuning'> };

interface Settings extends Partial<StepSettings> {
  windowTokens?: number;
  stateFolder?: string;
}

export interface Watched {
  sessionId: string;
  file: string;
  state: WatchState;
  crossing?: Crossing;
}

function settingsFrom({ flags, env }: WatchCall): Settings {
  const statePath = flags.text('state-path');
  return {
    stepPct: flags.percent('step-pct'),
    minStepTokens: flags.count('min-step-tokens'),
    maxStepPct: flags.percent('max-step-pct'),
    windowTokens: flags.count('window-tokens', 1),
    stateFolder: statePath && expandPath(statePath, env),
  };
}

/** The flags are on the prompt's hook alone, which leaves them for the tool calls of its turn. */
function settingsFor(call: WatchCall, sessionId: string): Settings {
  const file = stateFile(path.join(call.paths.home, WATCH_HOOK), sessionId, 'flags');
  const left = readState(file) ?? {};
  if (!call.input.tool) {
    const settings = settingsFrom(call);
    try {
      if (JSON.stringify(settings) !== JSON.stringify(left)) writeState(file, settings, call.now);
    } catch (error) {
      call.report(error);
    }
    return settings;
  }
  const number = (name: keyof Settings): number | undefined =>
    typeof left[name] === 'number' ? left[name] : undefined;
  return {
    stepPct: number('stepPct'),
    minStepTokens: number('minStepTokens'),
    maxStepPct: number('maxStepPct'),
    windowTokens: number('windowTokens'),
    stateFolder: typeof left.stateFolder === 'string' ? left.stateFolder : undefined,
  };
}

function readWatchState(file: string): WatchState | undefined {
  const { markTokens, seenBytes } = readState(file) ?? {};
  return isCount(markTokens) && isCount(seenBytes) ? { markTokens, seenBytes } : undefined;
}

/** Undefined unless a reminder is due or the state is worth saving. */
export function watchSession(call: WatchCall): Watched | undefined {
  const { client, input, env, paths } = call;
  const { sessionId, transcriptPath, tool } = input;
  const format = client.transcript;
  if (!format || !sessionId || !PLAIN_ID.test(sessionId) || !transcriptPath) return undefined;
  // A sub-agent's tool call names the main transcript, and its context is another.
  if (tool && (!tool.hasRun || input.agentId)) return undefined;

  const settings = settingsFor(call, sessionId);
  const file = stateFile(settings.stateFolder ?? path.join(paths.home, WATCH_HOOK), sessionId);
  const before = readWatchState(file);
  const steps = {
    stepPct: settings.stepPct ?? DEFAULT_STEPS.stepPct,
    minStepTokens: settings.minStepTokens ?? DEFAULT_STEPS.minStepTokens,
    maxStepPct: settings.maxStepPct ?? DEFAULT_STEPS.maxStepPct,
  };
  const windowTokens = settings.windowTokens ?? input.windowTokens;
  const place = { cwd: input.launchFolder, env };
  const watched = watchContext(
    { format, tuning: client.tuning, transcriptPath: expandPath(transcriptPath, env), place, steps, windowTokens },
    before,
  );
  const isNews = watched && (watched.crossing || (before && isWorthSaving(before, watched.state)));
  return isNews ? { sessionId, file, ...watched } : undefined;
}
