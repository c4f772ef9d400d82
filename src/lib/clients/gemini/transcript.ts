import { textOf } from '../../base/values.js';
import { countAt, stringsOf, valueAt } from '../settings.js';
import type { TranscriptEvent, TranscriptFormat } from '../transcript-format.js';

const SUMMARY = '<state_snapshot>';
const HOOK_TEXT = /^<hook_context>(.*)<\/hook_context>$/s;

function eventsOf({ type, tokens, model, content }: Record<string, unknown>): TranscriptEvent[] {
  if (type === 'gemini') return [{ kind: 'usage', promptTokens: countAt(tokens, 'input'), model: textOf(model) }];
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
