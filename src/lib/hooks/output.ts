import { preview } from '../text/display.js';
import type { HookClient, HookReply } from './hook.js';

/** Past 10,000, Claude Code shows the model a preview and Codex drops the middle. The rest is for the envelope. */
const MAX_CONTEXT_SIZE = 9_200;
const MAX_NOTICE_CHARACTERS = 300;

/** The tags that the clients put around a hook's text. */
const WRAPPER_TAG = /<(?=\s{0,8}\/?\s{0,8}(?:system-reminder|hook_context|user-prompt-submit-hook)\b)/gi;

/** Text that cannot open or close the client's wrapper. Applying it twice changes nothing. */
export function escapeWrapperTags(text: string): string {
  return text.replace(WRAPPER_TAG, '&lt;');
}

/** Whether the client takes this context whole. Codex counts bytes, and the others characters. */
export function fitsClient(client: HookClient, context: string): boolean {
  const encoded = JSON.stringify(escapeWrapperTags(context));
  return (client === 'codex' ? Buffer.byteLength(encoded) : encoded.length) <= MAX_CONTEXT_SIZE;
}

function wholeLinesThatFit(client: HookClient, context: string): string {
  if (fitsClient(client, context)) return context;
  const lines = context.slice(0, MAX_CONTEXT_SIZE).split('\n');
  do lines.pop();
  while (!fitsClient(client, lines.join('\n')));
  return lines.join('\n');
}

export interface HookOutput {
  stdout: string;
  stderr: string;
}

/** Without an `event` the output is plain: the context on stdout and the notice on stderr. */
export function renderReply(reply: HookReply, client: HookClient, event: string | undefined): HookOutput {
  const context = escapeWrapperTags(wholeLinesThatFit(client, reply.context ?? '')) || undefined;
  const notice = preview(reply.notice ?? '', MAX_NOTICE_CHARACTERS) || undefined;
  const line = (text: string | undefined): string => (text ? `${text}\n` : '');
  if (event === undefined) return { stdout: line(context), stderr: line(notice) };

  const updatedInput = client === 'claude-code' && event === 'PreToolUse' ? reply.updatedInput : undefined;
  const hookSpecificOutput =
    context || updatedInput ? { hookEventName: event, additionalContext: context, updatedInput } : undefined;
  const isSilent = !hookSpecificOutput && !notice;
  return { stdout: isSilent ? '' : line(JSON.stringify({ hookSpecificOutput, systemMessage: notice })), stderr: '' };
}
