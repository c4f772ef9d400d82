import path from 'node:path';
import { sum, textOf } from '../../base/values.js';
import { countAt, stringsOf, valueAt } from '../settings.js';
import type { TranscriptEvent, TranscriptFormat, Usage } from '../transcript-format.js';
import { compactsAtTokens, windowTokens } from './window.js';

const INPUTS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];
const LIFETIMES = ['1h', '5m'] as const;

function usageOf(record: Record<string, unknown>): Usage[] {
  const [id, model, usage] = ['id', 'model', 'usage'].map((key) => valueAt(record.message, key));
  if (model === '<synthetic>' || record.isApiErrorMessage) return [];
  const wrote = (lifetime: string): boolean =>
    countAt(usage, 'cache_creation', `ephemeral_${lifetime}_input_tokens`) > 0;
  return [
    {
      kind: 'usage',
      promptTokens: sum(INPUTS, (key) => countAt(usage, key)),
      id: textOf(id),
      at: Date.parse(textOf(record.timestamp) ?? '') || undefined,
      model: textOf(model),
      requestedModel: textOf(record.requestedModel),
      cacheLifetime: LIFETIMES.find(wrote) ?? LIFETIMES.find((lifetime) => lifetime === record.promptCacheRequested),
      speed: valueAt(usage, 'speed') === 'fast' ? 'fast' : undefined,
      isSubAgent: record.isSidechain === true,
      cwd: textOf(record.cwd),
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
  compactsAtTokens,
  compactCommand: '/compact',
  subAgentFile: (sessionFile, id) =>
    path.join(sessionFile.replace(/\.jsonl$/, ''), 'subagents', path.basename(`agent-${id}.jsonl`)),
};
