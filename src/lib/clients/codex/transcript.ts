import { countAt, valueAt } from '../settings.js';
import type { TranscriptEvent, TranscriptFormat } from '../transcript-format.js';

function eventsOf({ type, payload }: Record<string, unknown>): TranscriptEvent[] {
  if (type === 'compacted') return [{ kind: 'compaction' }];
  if (valueAt(payload, 'type') !== 'token_count') return [];
  const promptTokens = countAt(payload, 'info', 'last_token_usage', 'input_tokens');
  return [{ kind: 'usage', promptTokens, windowTokens: countAt(payload, 'info', 'model_context_window') || undefined }];
}

export const transcript: TranscriptFormat = {
  eventsOf,
  markers: { usage: '"token_count"', compaction: '"compacted"' },
  windowTokens: () => 200_000,
  compactCommand: '/compact',
};
