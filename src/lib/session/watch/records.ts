// What each client's transcript says about the size of the context.
import { isCount, isObject } from '../../base/values.js';

export type WatchedClient = 'claude-code' | 'codex' | 'gemini';
type Fields = Record<string, unknown>;

export interface Usage {
  /** The input of the last request, cached or not. */
  tokens: number;
  model?: string;
  windowTokens?: number;
}

export interface TranscriptFormat {
  /** Text that every usage record holds, so that other lines need no parsing. */
  usageMarker: string;
  compactionMarker?: string;
  read(record: Fields): Usage | 'compaction' | undefined;
}

const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});
const countOf = (value: unknown): number => (isCount(value) ? value : 0);
const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function readClaudeRecord(record: Fields): Usage | 'compaction' | undefined {
  if (record.isSidechain === true) return undefined;
  if (record.type === 'system' && record.subtype === 'compact_boundary') return 'compaction';
  const message = fieldsOf(record.message);
  const isReply = (record.type ?? 'assistant') === 'assistant';
  if (!isReply || record.isApiErrorMessage === true || message.model === '<synthetic>') return undefined;
  const usage = fieldsOf(message.usage);
  const cached = countOf(usage.cache_creation_input_tokens) + countOf(usage.cache_read_input_tokens);
  // Only requestedModel keeps the [1m] suffix.
  return {
    tokens: countOf(usage.input_tokens) + cached,
    model: textOf(record.requestedModel) ?? textOf(message.model),
  };
}

function readCodexRecord(record: Fields): Usage | 'compaction' | undefined {
  if (record.type === 'compacted') return 'compaction';
  const payload = fieldsOf(record.payload);
  if (payload.type !== 'token_count') return undefined;
  const info = fieldsOf(payload.info);
  const windowTokens = countOf(info.model_context_window) || undefined;
  return { tokens: countOf(fieldsOf(info.last_token_usage).input_tokens), windowTokens };
}

function readGeminiRecord(record: Fields): Usage | undefined {
  if (record.type !== 'gemini') return undefined;
  return { tokens: countOf(fieldsOf(record.tokens).input), model: textOf(record.model) };
}

export const TRANSCRIPT_FORMATS: Readonly<Record<WatchedClient, TranscriptFormat>> = {
  'claude-code': { usageMarker: '"usage"', compactionMarker: '"compact_boundary"', read: readClaudeRecord },
  codex: { usageMarker: '"token_count"', compactionMarker: '"compacted"', read: readCodexRecord },
  gemini: { usageMarker: '"tokens"', read: readGeminiRecord },
};
