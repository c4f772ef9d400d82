import { isObject, sum, textOf } from '../../base/values.js';
import { hashText } from '../../text/fingerprint.js';
import {
  type Contents,
  type Parser,
  type RequestEvent,
  type SessionEvent,
  serverOf,
  type ToolCallEvent,
  type TranscriptRecord,
  toolCallEvents,
} from '../contents-format.js';
import { listAt, textAt, timeOf, valueAt } from '../settings.js';
import { Attachments } from './attachments.js';
import { transcript } from './transcript.js';

const ACTIONS = new Map<string, ToolCallEvent['action']>([
  ['Read', 'read'],
  ['Edit', 'edit'],
  ['MultiEdit', 'edit'],
  ['NotebookEdit', 'edit'],
  ['Write', 'edit'],
  ['Bash', 'command'],
  ['PowerShell', 'command'],
]);

const ITERATIONS = new Map<string, RequestEvent['purpose']>([
  ['advisor_message', 'advisor'],
  ['compaction', 'summary'],
]);
const TRIGGERS = ['manual', 'auto'] as const;

const BOOKKEEPING =
  /^(system|summary|api-request.*|queue-operation|last-prompt|cost-state|tools-used|call-started|atis-latch|file-history-.*|(custom|ai)-title|(permission-)?mode|agent-.*|pr-link|tag|bridge-session|declined-call)$/;
/** The client's own words in the user's role. */
const NOT_TYPED = /^(<(local-command-|task-notification|system-reminder|bash-std)|\[Request interrupted)/;

function usesOf(tool: string, input: unknown): SessionEvent[] {
  const server = serverOf(tool) ?? (tool.includes('McpResource') ? textAt(input, 'server') : '');
  if (server) return [{ kind: 'use', of: 'mcp', name: server }];
  if (tool === 'Agent' || tool === 'Task')
    return [{ kind: 'use', of: 'agent', name: textAt(input, 'subagent_type') || 'general-purpose' }];
  if (tool !== 'Skill' && tool !== 'SlashCommand') return [];
  return [
    { kind: 'use', of: 'skill', name: /[^\s/]+/.exec(textAt(input, 'skill') || textAt(input, 'command'))?.[0] ?? '' },
  ];
}

function callEvents(block: unknown): SessionEvent[] {
  if (valueAt(block, 'type') !== 'tool_use') return [];
  const [id, tool, input] = [textAt(block, 'id'), textAt(block, 'name'), valueAt(block, 'input')];
  const action = ACTIONS.get(tool) ?? 'other';
  const file = textAt(input, 'file_path') || textAt(input, 'notebook_path');
  const command = action === 'command' ? textAt(input, 'command') : undefined;
  return [...toolCallEvents({ id, tool, action, paths: file ? [file] : [], command }), ...usesOf(tool, input)];
}

function blocksOf(holder: unknown): unknown[] {
  const content = valueAt(holder, 'content');
  return typeof content === 'string' ? [{ type: 'text', text: content }] : listAt(holder, 'content');
}

const textIn = (blocks: unknown[]): string => blocks.flatMap((block) => textAt(block, 'text') || []).join('\n');

function resultOf(block: unknown): SessionEvent {
  const parts = blocksOf(block);
  const images = parts.filter((part) => valueAt(part, 'type') === 'image').length;
  return { kind: 'tool-result', id: textAt(block, 'tool_use_id'), text: textIn(parts), images };
}

function replyBytesOf(block: unknown): number {
  const input = valueAt(block, 'input');
  return Buffer.byteLength(input ? JSON.stringify(input) : textAt(block, 'text') || textAt(block, 'thinking'));
}

function requestsIn(record: TranscriptRecord): RequestEvent[] {
  return transcript.eventsOf(record).filter((event) => event.kind === 'usage');
}

/** The counts of a reply leave out what the server spent on an advisor or on compacting. */
function iterationsOf({ message, timestamp }: TranscriptRecord): RequestEvent[] {
  return listAt(message, 'usage', 'iterations').flatMap((usage, index) => {
    const purpose = ITERATIONS.get(textAt(usage, 'type'));
    if (!purpose) return [];
    const id = textOf(valueAt(message, 'id')) && `${textAt(message, 'id')} ${index}`;
    const model = textAt(usage, 'model') || textAt(message, 'model');
    return requestsIn({ timestamp, message: { id, model, usage } }).map((request) => ({ ...request, purpose }));
  });
}

function replyEvents(record: TranscriptRecord): SessionEvent[] {
  const blocks = blocksOf(record.message);
  const requests = requestsIn(record);
  for (const request of requests) request.replyBytes = sum(blocks, replyBytesOf);
  return [...requests, ...iterationsOf(record), ...blocks.flatMap(callEvents)];
}

function compactionOf({ timestamp, compactMetadata }: TranscriptRecord): SessionEvent {
  const trigger = TRIGGERS.find((known) => known === valueAt(compactMetadata, 'trigger'));
  return { kind: 'compaction', at: timeOf(timestamp), trigger };
}

interface Kept {
  hasStarted: boolean;
  /** The hashes of the records' ids. */
  seen: Set<string>;
  standing: Set<string>;
  /** The type of the sub-agent that each call started. */
  agentTypes: Map<string, string>;
  /** Its text is the next message. */
  skill?: string;
  /** The models of the client's own requests, by what they were for. */
  callModels: Map<string, string>;
}

class ClaudeCodeParser implements Parser {
  readonly #attachments: Attachments;

  constructor(
    readonly kept: Kept = {
      hasStarted: false,
      seen: new Set(),
      standing: new Set(),
      agentTypes: new Map(),
      callModels: new Map(),
    },
  ) {
    this.#attachments = new Attachments(kept.standing);
  }

  eventsOf(record: TranscriptRecord): SessionEvent[] {
    const { kept } = this;
    if (typeof record.uuid === 'string') {
      const hash = hashText(record.uuid);
      if (kept.seen.has(hash)) return [{ kind: 'skipped', why: 'repeated' }];
      kept.seen.add(hash);
    }
    const events = this.#told(record);
    for (const [index, event] of events.entries()) this.#note(event, events[index - 1]);
    const folder = !kept.hasStarted && textOf(record.cwd);
    if (!folder) return events;
    kept.hasStarted = true;
    return [{ kind: 'start', folder, at: timeOf(record.timestamp), clientVersion: textOf(record.version) }, ...events];
  }

  #note(event: SessionEvent, previous: SessionEvent | undefined): void {
    const { kept } = this;
    if (event.kind === 'usage') kept.skill = undefined;
    if (event.kind === 'compaction') kept.standing.clear();
    if (event.kind !== 'use') return;
    if (event.of === 'skill') kept.skill = event.name;
    if (event.of === 'agent' && previous?.kind === 'tool-call') kept.agentTypes.set(previous.id, event.name);
  }

  #told(record: TranscriptRecord): SessionEvent[] {
    const { type = 'assistant', message, attachment } = record;
    if (record.agentId === 'model-calls') return this.#ownCallEvents(record);
    if (type === 'user') return this.#userEvents(record);
    if (type === 'assistant' && message !== undefined) return replyEvents(record);
    if (type === 'progress') return this.#nestedEvents(record);
    if (type === 'attachment') {
      const sent = listAt(record, 'rendered').map((part) => textAt(part, 'content'));
      return this.#attachments.eventsOf(attachment, sent.join('\n'));
    }
    if (record.subtype === 'compact_boundary') return [compactionOf(record)];
    return BOOKKEEPING.test(String(type)) ? [] : [{ kind: 'skipped', why: 'unknown' }];
  }

  /** Older versions report each message of a sub-agent as progress of the call that started it. */
  #nestedEvents({ data, parentToolUseID, timestamp }: TranscriptRecord): SessionEvent[] {
    const nested = valueAt(data, 'message');
    if (!isObject(nested) || !isObject(nested.message)) return [];
    const call = textOf(parentToolUseID) ?? '';
    const agent = { id: textAt(data, 'agentId') || call, type: this.kept.agentTypes.get(call) ?? 'unknown' };
    const record = { timestamp, ...nested };
    const events = nested.type === 'user' ? this.#userEvents(record) : replyEvents(record);
    return events.map((event) => ({ ...event, agent }));
  }

  /** The client notes a request of its own twice: as it was sent, and as it was answered. */
  #ownCallEvents({ attachment, timestamp, uuid }: TranscriptRecord): SessionEvent[] {
    const [source, sentTo] = [textAt(attachment, 'source'), textAt(attachment, 'sent', 'model')];
    if (sentTo) this.kept.callModels.set(source, sentTo);
    const usage = valueAt(attachment, 'came', 'usage');
    const message = { id: uuid, model: this.kept.callModels.get(source), usage };
    const purpose = source.includes('compact') ? 'summary' : 'client';
    return usage ? requestsIn({ timestamp, message }).map((request) => ({ ...request, purpose })) : [];
  }

  #userEvents({ message, isMeta, isCompactSummary, timestamp }: TranscriptRecord): SessionEvent[] {
    const blocks = blocksOf(message);
    const results = blocks.filter((block) => valueAt(block, 'type') === 'tool_result').map(resultOf);
    const text = textIn(blocks);
    if (!text) return results;
    if (isCompactSummary) return [{ kind: 'loaded', of: 'summary', text }];
    const isNotice = NOT_TYPED.test(text);
    if (isMeta && this.kept.skill && !isNotice)
      return [...results, { kind: 'loaded', of: 'skill', name: this.kept.skill, text }];
    if (isMeta || isNotice) return [...results, { kind: 'loaded', of: 'notice', text }];
    const at = timeOf(timestamp);
    const name = text.startsWith('<command-') && /<command-name>\/?([^<]+)</.exec(text)?.[1];
    if (!name) return [...results, { kind: 'prompt', text, at }];
    const typed = `/${name} ${/<command-args>(.*)<\/command-args>/s.exec(text)?.[1] ?? ''}`.trim();
    return [
      { kind: 'prompt', text: typed, at },
      { kind: 'use', of: 'skill', name },
    ];
  }
}

export const contents: Contents = {
  open: (kept) => new ClaudeCodeParser(kept as Kept | undefined),
  mayOmitInstructions: true,
  ignoredStart: '{"type":"api-request',
};
