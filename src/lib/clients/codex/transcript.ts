import { countAt, timeOf, valueAt } from '../settings.js';
import type { TranscriptEvent, TranscriptFormat } from '../transcript-format.js';

function eventsOf({ type, payload, timestamp }: Record<string, unknown>): TranscriptEvent[] {
  if (type === 'compacted') return [{ kind: 'compaction' }];
  if (valueAt(payload, 'type') !== 'token_count') return [];
  const count = (name: string): number => countAt(payload, 'info', 'last_token_usage', `${name}_tokens`);
  const promptTokens = count('input');
  const cacheRead = Math.min(promptTokens, count('cached_input'));
  const cacheWrite5m = Math.min(promptTokens - cacheRead, count('cache_write_input'));
  const input = promptTokens - cacheRead - cacheWrite5m;
  const billed = { input, cacheRead, cacheWrite5m, cacheWrite1h: 0, output: count('output') };
  const windowTokens = countAt(payload, 'info', 'model_context_window') || undefined;
  return [{ kind: 'usage', promptTokens, billed, windowTokens, at: timeOf(timestamp) }];
}

export const transcript: TranscriptFormat = {
  eventsOf,
  markers: { usage: '"token_count"', compaction: '"compacted"' },
  windowTokens: () => 200_000,
  compactCommand: '/compact',
};
