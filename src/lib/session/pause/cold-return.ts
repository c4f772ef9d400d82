// A large context whose cache has expired, and what it would cost to send again.
import { costUsd, priceOf } from '../../accounting/prices/prices.js';
import { eventsBackwards, type Usage } from '../../clients/transcript-format.js';
import { CACHE_LIFETIME_MS, MIN_HELD_TOKENS } from '../../clients/tuning-format.js';
import { statOrNothing } from '../../disk/files.js';
import { expandPath } from '../../disk/paths.js';
import { formatCount, plural } from '../../text/display.js';
import { dollars } from '../../text/figures.js';
import type { HookCall } from '../call.js';

export interface ColdReturn {
  transcriptPath: string;
  lastReplyAt: number;
  /** "Away 3 hours: this would resend 190,000 tokens, about $0.90." */
  sentence(subject: string): string;
}

const UNITS = [
  ['day', 24 * 60 * 60_000],
  ['hour', 60 * 60_000],
  ['minute', 60_000],
] as const;

function spanWords(ms: number): string {
  const [name, unitMs] = UNITS.find(([, length]) => ms >= 2 * length) ?? UNITS[2];
  return plural(Math.round(ms / unitMs), name);
}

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
  const { at, promptTokens, cacheLifetime, model = input.model ?? '', speed } = last;
  // A lifetime that is not stated is taken to be the longest.
  const lifetimeMs = Math.max(CACHE_LIFETIME_MS[cacheLifetime ?? '1h'], client.hooks.returns?.minAwayMs ?? 0);
  if (now - at <= lifetimeMs) return undefined;

  const sentence = (subject: string): string => {
    const price = priceOf(model, promptTokens, speed);
    const usd = price && costUsd(price, { [cacheLifetime === '1h' ? 'cacheWrite1h' : 'cacheWrite5m']: promptTokens });
    const tokens = formatCount(Math.round(promptTokens / 1000) * 1000);
    return `Away ${spanWords(now - at)}: ${subject} would resend ${tokens} tokens${usd ? `, about ${dollars(usd)}` : ''}.`;
  };
  return { transcriptPath, lastReplyAt: at, sentence };
}
