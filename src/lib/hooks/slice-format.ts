// What a hook's slice looks like to the model, and what the client adds to it.
import { type SliceFormat, TEXT_FORMAT } from '../memory/recall/formats.js';
import type { HookCall } from './hook.js';
import { escapeWrapperTags } from './output.js';

/** Slices are found again in a transcript by these words. */
export const HEADER = 'Thrift memory:';

export const HOOK_FORMAT: SliceFormat = {
  render: (memories, recordOf) => `${HEADER}\n${escapeWrapperTags(TEXT_FORMAT.render(memories, recordOf))}`,
  tokensPerMemory: TEXT_FORMAT.tokensPerMemory,
};

/** A hook's text as the model gets it. */
export function labelled({ client, input: { event, toolName } }: HookCall, text: string): string {
  if (!event || client === 'codex') return text;
  if (client === 'gemini') return `<hook_context>${text}</hook_context>`;
  return `${toolName ? `${event}:${toolName}` : event} hook additional context: ${text}`;
}
