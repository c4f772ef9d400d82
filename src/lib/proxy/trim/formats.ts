import { isObject } from '../../base/values.js';

export type Format = 'messages' | 'chat' | 'responses';

export interface Route {
  format: Format;
  /** It only counts tokens: the same transform, but nothing is billed. */
  isCounting: boolean;
}

type Json = Record<string, unknown>;

/** What trimming must know about one message or input item, in any format. */
export interface Traits {
  /** A `prompt` is the user speaking, a `result` a tool answering, and an `aside` is not part of the dialogue. */
  kind: 'prompt' | 'reply' | 'result' | 'aside';
  /** It survives its turn. */
  stays?: boolean;
  /** Later turns depend on it, and it cannot stand without its own turn. */
  keepsTurn?: boolean;
  /** It points to an item that the provider holds. */
  isReference?: boolean;
  calls?: string[];
  answers?: { call: string; isFinal: boolean }[];
  /** The content of each tool result in it. */
  results?: { path: (string | number)[]; content: unknown }[];
  /** Positions in its `content` of reasoning that is signed over all that came before. */
  signedBlocks?: number[];
}

const ROUTES: readonly [RegExp, Route][] = [
  [/(^|\/v1)\/messages\/?$/, { format: 'messages', isCounting: false }],
  [/(^|\/v1)\/messages\/count_tokens\/?$/, { format: 'messages', isCounting: true }],
  [/\/chat\/completions\/?$/, { format: 'chat', isCounting: false }],
  [/\/responses\/?$/, { format: 'responses', isCounting: false }],
  [/\/responses\/input_tokens\/?$/, { format: 'responses', isCounting: true }],
];

export function routeOf(method: string | undefined, path: string): Route | undefined {
  return method === 'POST' ? ROUTES.find(([pattern]) => pattern.test(path))?.[1] : undefined;
}

const objectsIn = (list: unknown): Json[] =>
  Array.isArray(list) ? list.map((item) => (isObject(item) ? item : {})) : [];
const strings = (...values: unknown[]): string[] => values.filter((value) => typeof value === 'string');
const typeOf = (block: Json): string => (typeof block.type === 'string' ? block.type : '');
const finalAnswers = (...calls: unknown[]): Traits['answers'] =>
  strings(...calls).map((call) => ({ call, isFinal: true }));

const isInstruction = (message: Json): boolean => message.role === 'system' || message.role === 'developer';

/** A summary of older turns, or what loads a deferred tool. */
function isLastingBlock(block: Json): boolean {
  if (/^(compaction|tool_search_tool_result|tool_addition|tool_removal|mcp_tool_listing)$/.test(typeOf(block)))
    return true;
  return objectsIn(block.content).some((part) => part.type === 'tool_reference');
}

function messagesTraits(message: Json): Traits {
  // One that expires with its turn would come back to life if it were moved to a later one.
  if (isInstruction(message)) return { kind: 'aside', stays: message.clear_at !== 'next_user_message' };
  const blocks = objectsIn(message.content);
  const results = blocks.flatMap((block, index) =>
    block.type === 'tool_result' ? { path: ['content', index, 'content'], content: block.content } : [],
  );
  return {
    kind: message.role !== 'user' ? 'reply' : results.length > 0 ? 'result' : 'prompt',
    keepsTurn: blocks.some(isLastingBlock),
    calls: blocks.flatMap((block) => (typeOf(block).endsWith('tool_use') ? strings(block.id) : [])),
    answers: blocks.flatMap((block) =>
      strings(block.tool_use_id).map((call) => ({ call, isFinal: block.status !== 'running' })),
    ),
    results,
    signedBlocks: blocks.flatMap((block, index) => (/^(redacted_)?thinking$/.test(typeOf(block)) ? index : [])),
  };
}

function chatTraits(message: Json): Traits {
  if (isInstruction(message)) return { kind: 'aside', stays: true };
  if (message.role === 'user') return { kind: 'prompt' };
  if (message.role !== 'tool' && message.role !== 'function') {
    return { kind: 'reply', calls: objectsIn(message.tool_calls).flatMap((call) => strings(call.id)) };
  }
  const results = [{ path: ['content'], content: message.content }];
  return { kind: 'result', answers: finalAnswers(message.tool_call_id), results };
}

function responsesTraits(item: Json): Traits {
  const type = typeOf(item);
  if (isInstruction(item) || /^(compaction|additional_tools|mcp_list_tools)$/.test(type)) {
    return { kind: 'aside', stays: true };
  }
  if (item.role === 'user') return { kind: 'prompt' };
  if (!type.endsWith('_output') && type !== 'mcp_approval_response') {
    const isReference = type === 'item_reference' || (type === '' && item.role === undefined);
    return { kind: 'reply', isReference, calls: strings(item.call_id ?? item.id) };
  }
  const isPlainOutput = /^(function|custom_tool|apply_patch)_call_output$/.test(type);
  const shellStreams = objectsIn(type === 'shell_call_output' && item.output).flatMap((output, index) =>
    ['stdout', 'stderr'].map((stream) => ({ path: ['output', index, stream], content: output[stream] })),
  );
  return {
    kind: 'result',
    keepsTurn: type === 'tool_search_output',
    answers: finalAnswers(item.call_id ?? item.approval_request_id ?? item.id),
    results: isPlainOutput ? [{ path: ['output'], content: item.output }] : shellStreams,
  };
}

interface FormatRules {
  /** The request's field that holds the conversation. */
  listKey: string;
  traitsOf: (message: Json) => Traits;
  /** Whether the provider holds the history, given the request's other fields. */
  hasServerState: (fields: ReadonlyMap<string, unknown>) => boolean;
}

export const FORMATS: Readonly<Record<Format, FormatRules>> = {
  messages: {
    listKey: 'messages',
    traitsOf: messagesTraits,
    hasServerState: (fields) =>
      [fields.get('thread'), fields.get('resumption')].some(
        (state) => Boolean(state) && !(isObject(state) && state.type === 'disabled'),
      ),
  },
  chat: { listKey: 'messages', traitsOf: chatTraits, hasServerState: () => false },
  responses: {
    listKey: 'input',
    traitsOf: responsesTraits,
    hasServerState: (fields) => Boolean(fields.get('previous_response_id') || fields.get('conversation')),
  },
};
