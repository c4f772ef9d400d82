import path from 'node:path';
import { textOf } from '../../base/values.js';
import { countAt, stringsOf, timeOf, valueAt } from '../settings.js';
import type { TranscriptEvent, TranscriptFormat, Usage } from '../transcript-format.js';
import { windowTokens } from './window.js';

export function usageOf(record: Record<string, unknown>): Usage[] {
  const { message, promptCacheRequested } = record;
  const [id, model, usage] = [valueAt(message, 'id'), valueAt(message, 'model'), valueAt(message, 'usage')];
  if (model === '<synthetic>' || record.isApiErrorMessage) return [];
  const [input, cacheRead] = [countAt(usage, 'input_tokens'), countAt(usage, 'cache_read_input_tokens')];
  const written = countAt(usage, 'cache_creation_input_tokens');
  const forAnHour = countAt(usage, 'cache_creation', 'ephemeral_1h_input_tokens');
  const forMinutes = countAt(usage, 'cache_creation', 'ephemeral_5m_input_tokens');
  const lifetime = forAnHour ? '1h' : forMinutes ? '5m' : promptCacheRequested;
  const cacheWrite1h = Math.min(written, forAnHour);
  const output = countAt(usage, 'output_tokens');
  return [
    {
      kind: 'usage',
      promptTokens: input + cacheRead + written,
      billed: { input, cacheRead, cacheWrite5m: written - cacheWrite1h, cacheWrite1h, output },
      id: textOf(id),
      at: timeOf(record.timestamp),
      model: textOf(model),
      requestedModel: textOf(record.requestedModel),
      cacheLifetime: lifetime === '1h' || lifetime === '5m' ? lifetime : undefined,
      speed: valueAt(usage, 'speed') === 'fast' ? 'fast' : undefined,
      isSubAgent: record.isSidechain === true,
    },
  ];
}

function eventsOf(record: Record<string, unknown>): TranscriptEvent[] {
  const { type = 'assistant', attachment, message, isSidechain } = record;
  if (record.subtype === 'compact_boundary') return [{ kind: 'compaction', isSubAgent: isSidechain === true }];
  if (valueAt(attachment, 'type') === 'hook_additional_context') {
    const by = valueAt(attachment, 'hookEvent') === 'UserPromptSubmit' ? 'prompt-hook' : 'hook';
    return stringsOf(valueAt(attachment, 'content')).map((text) => ({ kind: 'added', text, by }));
  }
  if (type === 'assistant') return [{ kind: 'reply' }, ...usageOf(record)];
  const tasks = type === 'user' && isSidechain === true ? stringsOf(valueAt(message, 'content')) : [];
  return tasks.map((text) => ({ kind: 'added', text, by: 'task' }));
}

export const transcript: TranscriptFormat = {
  eventsOf,
  markers: { usage: '"usage"', compaction: '"compact_boundary"', reply: '"assistant"' },
  windowTokens,
  compactCommand: '/compact',
  subAgentFile: (sessionFile, id) =>
    path.join(sessionFile.replace(/\.jsonl$/, ''), 'subagents', path.basename(`agent-${id}.jsonl`)),
};
