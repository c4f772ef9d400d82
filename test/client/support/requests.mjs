// Reads a recorded request the way the model would.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

const BOOKKEEPING = new Set(['type', 'role', 'id', 'tool_use_id', 'cache_control']);

function textsIn(value) {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  if (value.type === 'tool_use') return [value.name, JSON.stringify(value.input)];
  return Object.entries(value).flatMap(([key, inner]) => (BOOKKEEPING.has(key) ? [] : textsIn(inner)));
}

const messagesOf = ({ body }) => [body.messages ?? body.input ?? body.contents ?? []].flat();

/** The text of the messages added since the last reply. */
export function newestText(request) {
  const messages = messagesOf(request);
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant' || role === 'model');
  return textsIn(messages.slice(lastReply + 1)).join('\n');
}

/** The system prompt and every message, without JSON escapes. */
export function requestText(request) {
  const { system, instructions, systemInstruction } = request.body;
  return textsIn([system, instructions, systemInstruction, messagesOf(request)]).join('\n');
}

export const occurrences = (request, phrase) => requestText(request).split(phrase).length - 1;

/** o200k_base tokens of the text and the tool schemas. A deferred schema counts only once a message refers to it. */
export function requestTokens(request) {
  const messages = JSON.stringify(messagesOf(request));
  const isLoaded = (tool) => !tool.defer_loading || messages.includes(`"tool_name":${JSON.stringify(tool.name)}`);
  const schemas = JSON.stringify((request.body.tools ?? []).filter(isLoaded));
  return countTokens(`${schemas}\n${requestText(request)}`, { disallowedSpecial: new Set() });
}
