import { textOf } from '../../base/values.js';
import { countAt, stringsOf, timeOf, valueAt } from '../settings.js';
import type { TranscriptEvent, TranscriptFormat, Usage } from '../transcript-format.js';

const SUMMARY = '<state_snapshot>';
const HOOK_TEXT = /^<hook_context>(.*)<\/hook_context>$/s;

function usageOf({ id, timestamp, tokens, model }: Record<string, unknown>): Usage {
  const promptTokens = countAt(tokens, 'input');
  const cacheRead = Math.min(promptTokens, countAt(tokens, 'cached'));
  const input = promptTokens - cacheRead + countAt(tokens, 'tool');
  const output = countAt(tokens, 'output') + countAt(tokens, 'thoughts');
  const billed = { input, cacheRead, cacheWrite5m: 0, cacheWrite1h: 0, output };
  return { kind: 'usage', promptTokens, billed, id: textOf(id), at: timeOf(timestamp), model: textOf(model) };
}

function eventsOf(record: Record<string, unknown>): TranscriptEvent[] {
  const { type, content } = record;
  if (type === 'gemini') return [usageOf(record)];
  const parts = type === 'user' ? [content].flat().flatMap((part) => stringsOf(valueAt(part, 'text'))) : [];
  // A compression leaves no record but its summary, as a message from the user. The model may think aloud before it.
  if (parts.length === 1 && parts[0]?.includes(SUMMARY)) return [{ kind: 'compaction' }];
  return parts
    .flatMap((part) => HOOK_TEXT.exec(part)?.[1] ?? [])
    .map((text) => ({ kind: 'added', text: text.replaceAll('&lt;', '<').replaceAll('&gt;', '>'), by: 'prompt-hook' }));
}

export const transcript: TranscriptFormat = {
  eventsOf,
  markers: { usage: '"tokens"', compaction: SUMMARY },
  windowTokens: () => 1_000_000,
  compactCommand: '/compress',
};
