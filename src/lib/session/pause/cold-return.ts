// A large context whose cache has expired.
import { holdsPauses, readTuned } from '../../accounting/tuned.js';
import { eventsBackwards, type Usage } from '../../clients/transcript-format.js';
import { CACHE_LIFETIME_MS, MIN_HELD_TOKENS } from '../../clients/tuning-format.js';
import { statOrNothing } from '../../disk/files.js';
import { expandPath } from '../../disk/paths.js';
import type { HookCall } from '../call.js';

/** The last request before it. */
export type ColdReturn = Usage & { at: number; transcriptPath: string };

export const isHoldOn = ({ client, paths }: HookCall): boolean =>
  client.hooks.returns !== undefined && holdsPauses(readTuned(paths.home), client.id);

/** Undefined if a compaction came after it. */
function lastRequestIn({ client: { transcript } }: HookCall, file: string): Usage | undefined {
  const stats = statOrNothing(file);
  if (!transcript || !stats?.isFile()) return undefined;
  const { usage, compaction } = transcript.markers;
  for (const event of eventsBackwards(file, transcript, [usage, compaction], stats.size)) {
    if (event.kind === 'compaction' && !event.isSubAgent) return undefined;
    if (event.kind === 'usage' && !event.isSubAgent && event.promptTokens > 0) return event;
  }
  return undefined;
}

export function coldReturnOf(call: HookCall): ColdReturn | undefined {
  const { client, input, env, now } = call;
  if (!input.transcriptPath || input.agentId) return undefined;
  const transcriptPath = expandPath(input.transcriptPath, env);
  const last = lastRequestIn(call, transcriptPath);
  if (last?.at === undefined || last.promptTokens <= MIN_HELD_TOKENS) return undefined;
  // A lifetime that is not stated is taken to be the longest.
  const lifetimeMs = Math.max(CACHE_LIFETIME_MS[last.cacheLifetime ?? '1h'], client.hooks.returns?.minAwayMs ?? 0);
  return now - last.at > lifetimeMs ? { ...last, at: last.at, transcriptPath } : undefined;
}
