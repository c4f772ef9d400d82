import type { HookInput, HookReply } from '../clients/hook-format.js';
import type { HookClient } from '../session/call.js';
import { escapeWrapperTags, fitsClient, MAX_CONTEXT_SIZE } from '../session/slice-format.js';
import { preview } from '../text/display.js';

const MAX_NOTICE_CHARACTERS = 300;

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

/** Without an `input` the output is plain: the context on stdout and the notice on stderr. */
export function renderReply(reply: HookReply, client: HookClient, input: HookInput | undefined): HookOutput {
  const context = escapeWrapperTags(wholeLinesThatFit(client, reply.context ?? '')) || undefined;
  const notice = preview(reply.notice ?? '', MAX_NOTICE_CHARACTERS) || undefined;
  const line = (text: string | undefined): string => (text ? `${text}\n` : '');
  if (input === undefined) return { stdout: line(context), stderr: line(notice) };

  const { updatedInput, hold } = reply;
  const denial = reply.denial && escapeWrapperTags(reply.denial);
  const said = { context, notice, updatedInput, denial, hold };
  const json = Object.values(said).some(Boolean) && client.hooks.write(said, input);
  return { stdout: json ? line(JSON.stringify(json)) : '', stderr: '' };
}

/** Several replies to one event as one. Undefined if none says anything. */
export function joinReplies(replies: readonly (HookReply | undefined)[]): HookReply | undefined {
  const given = replies.filter((reply) => reply !== undefined);
  if (given.length < 2) return given[0];
  const joined = (part: 'context' | 'notice', separator: string): string =>
    given.flatMap((reply) => reply[part] || []).join(separator);
  return { ...Object.assign({}, ...given), context: joined('context', '\n'), notice: joined('notice', ' ') };
}
