import { isObject, sum } from '../../base/values.js';
import { countTokens } from '../../text/tokens.js';
import { attachmentTokens, dataUrlTokens } from './attachments.js';

/** Fields that the model does not read as text. */
const BOOKKEEPING_KEY = /^(type|role|status|signature|cache_control|prompt_cache_breakpoint|id)$|_id$|^encrypted_/;

/** Claude Code's first system block. It changes between requests, and the provider does not prompt with it. */
const ATTRIBUTION = 'x-anthropic-billing-header:';

const EXACT_CHARACTERS = 1024 * 1024;
const SAMPLES = 64;
const SAMPLE_CHARACTERS = 4096;

/** Exact up to a million characters. A longer text is sampled, because counting it would stall every open stream. */
export function textTokens(text: string): number {
  if (text.length <= EXACT_CHARACTERS) return countTokens(text);
  const starts = Array.from({ length: SAMPLES }, (_, index) => Math.floor((index * text.length) / SAMPLES));
  const sampled = sum(starts, (start) => countTokens(text.slice(start, start + SAMPLE_CHARACTERS)));
  return Math.round((sampled * text.length) / (SAMPLES * SAMPLE_CHARACTERS));
}

/**
 * The tokens in any part of a prompt, blocks of unknown types included. A string counts the same as a text block
 * that holds it, with or without a cache marker, since clients switch between these from one request to the next.
 */
export function contentTokens(value: unknown): number {
  if (typeof value === 'string') return textTokens(value);
  if (Array.isArray(value)) return sum(value, contentTokens);
  if (!isObject(value) || value.type === 'redacted_thinking') return 0;
  const attached = attachmentTokens(value);
  if (attached !== undefined) return attached;
  return sum(Object.entries(value), ([key, field]) => {
    if (BOOKKEEPING_KEY.test(key)) return 0;
    if (key === 'input' && isObject(field)) return textTokens(JSON.stringify(field));
    return (key.endsWith('url') ? dataUrlTokens(field) : undefined) ?? contentTokens(field);
  });
}

export function systemTokens(system: unknown): number {
  const isAttribution = (block: unknown): boolean =>
    isObject(block) && typeof block.text === 'string' && block.text.startsWith(ATTRIBUTION);
  return contentTokens(Array.isArray(system) ? system.filter((block) => !isAttribution(block)) : system);
}

/** A deferred tool is not in the prompt until the model asks for it. */
export function toolTokens(tools: unknown): number {
  const loaded = Array.isArray(tools) ? tools.filter(isObject).filter((tool) => !tool.defer_loading) : [];
  return sum(loaded, (tool) => textTokens(JSON.stringify({ ...tool, cache_control: undefined })));
}
