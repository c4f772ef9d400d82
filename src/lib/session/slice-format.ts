// What a hook's slice looks like to the model, and what the client adds to it.
import { type SliceFormat, TEXT_FORMAT } from '../memory/recall/formats.js';
import type { HookCall, HookClient } from './call.js';

/** Past 10,000, Claude Code shows the model a preview and Codex drops the middle. The rest is for the envelope. */
export const MAX_CONTEXT_SIZE = 9_200;

/** The tags that the clients put around a hook's text. */
const WRAPPER_TAG = /<(?=\s{0,8}\/?\s{0,8}(?:system[-_]reminder|hook_context|user-prompt-submit-hook)\b)/gi;

/** Text that cannot open or close the client's wrapper. Applying it twice changes nothing. */
export function escapeWrapperTags(text: string): string {
  return text.replace(WRAPPER_TAG, '&lt;');
}

/** Whether the client takes this context whole. */
export function fitsClient(client: HookClient, context: string): boolean {
  if (client.hooks.longText === 'whole') return true;
  const encoded = JSON.stringify(escapeWrapperTags(context));
  return (client.hooks.countsBytes ? Buffer.byteLength(encoded) : encoded.length) <= MAX_CONTEXT_SIZE;
}

/** Slices are found again in a transcript by these words. */
export const HEADER = 'Thrift memory:';

export const HOOK_FORMAT: SliceFormat = {
  render: (memories, recordOf) => `${HEADER}\n${escapeWrapperTags(TEXT_FORMAT.render(memories, recordOf))}`,
  tokensPerMemory: TEXT_FORMAT.tokensPerMemory,
};

/** A hook's text as the model gets it. */
export function labelled({ client, input }: HookCall, text: string): string {
  return (input.event && client.hooks.labelled?.(text, input)) || text;
}
