// The providers' validity rules, written without any of the proxy's code.
import { createHash } from 'node:crypto';

export const blocksOf = ({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
export const isSigned = (block) => block.type === 'thinking' || block.type === 'redacted_thinking';
export const listOf = (body) => body.messages ?? body.input;

/** For a message, which is never changed once made. The rules go over each of them many times. */
function remembering(textOf) {
  const known = new WeakMap();
  return (message) => known.get(message) ?? known.set(message, textOf(message)).get(message);
}

/** As the provider compares prompts: cache markers do not count, and a string is one text block. */
export const canonical = remembering((message) => {
  const whole = message.role && message.content ? { ...message, content: blocksOf(message) } : message;
  return JSON.stringify(whole, (key, value) => (key === 'cache_control' ? undefined : value));
});

const withoutReasoning = remembering((message) =>
  canonical({ ...message, content: blocksOf(message).filter((block) => !isSigned(block)) }),
);

/** Covers the tools, the system text and all earlier messages but their reasoning, which may be removed. */
export function signatureOver({ system, tools }, messages) {
  const signed = [JSON.stringify([system, tools]), ...messages.map(withoutReasoning)];
  return createHash('sha256').update(signed.join('\n')).digest('base64');
}

function messagesFault(body) {
  const { messages } = body;
  if (messages[0]?.role !== 'user') return 'the first message is not from the user';
  const open = new Set();
  const dialogue = messages.filter(({ role }) => role !== 'system');
  for (const [at, message] of messages.entries()) {
    const blocks = blocksOf(message);
    const texts = blocks.flatMap((block) => (Array.isArray(block.content) ? block.content : block));
    if (blocks.length === 0 || texts.some((block) => block.text?.trim() === '')) return `messages.${at} is empty`;
    if (texts.some((block) => !(block.text ?? block.content ?? '').isWellFormed())) return 'a lone surrogate';
    if (message.role === 'system' && (messages[at - 1].role === 'assistant' || messages[at + 1]?.role === 'user')) {
      return `messages.${at}: a misplaced system message`;
    }
    for (const block of blocks) {
      if (isSigned(block) && (block.signature ?? block.data) !== signatureOver(body, messages.slice(0, at))) {
        return `messages.${at}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`;
      }
      if (block.type === 'tool_use') {
        const next = dialogue[dialogue.indexOf(message) + 1];
        if (!next || !blocksOf(next).some((b) => b.tool_use_id === block.id)) return `${block.id} has no result`;
        open.add(block.id);
      }
      if (block.type === 'tool_result' && !open.has(block.tool_use_id)) return `${block.tool_use_id} has no call`;
      if (block.type === 'tool_result' && block.status !== 'running') open.delete(block.tool_use_id);
    }
  }
}

function chatFault({ messages }) {
  const open = new Set();
  for (const message of messages) {
    if (message.role === 'tool' && !open.delete(message.tool_call_id)) return `${message.tool_call_id} has no call`;
    if (message.role !== 'tool' && open.size > 0) break;
    for (const call of message.tool_calls ?? []) open.add(call.id);
  }
  return open.size > 0 ? `${[...open]} has no result` : undefined;
}

function responsesFault({ input, previous_response_id }) {
  if (typeof input === 'string' || previous_response_id) return undefined;
  const open = new Set();
  for (const [at, item] of input.entries()) {
    if (item.type === 'function_call') open.add(item.call_id);
    if (item.type === 'function_call_output' && !open.delete(item.call_id)) return `${item.call_id} has no call`;
    if (item.type === 'reasoning' && `rs_${input[at + 1]?.id}` !== item.id) return `${item.id} lost its item`;
    if (item.id?.startsWith('reasoned') && input[at - 1]?.id !== `rs_${item.id}`)
      return `${item.id} lost its reasoning`;
  }
  return open.size > 0 ? `${[...open]} has no result` : undefined;
}

/** Why the provider would answer 400, or undefined. */
export const faultOf = (format, body) =>
  ({ messages: messagesFault, chat: chatFault, responses: responsesFault })[format](body);
