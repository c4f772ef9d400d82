import { isObject, sum, textOf } from '../../base/values.js';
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
import { usageOf } from './transcript.js';
import { blocksOf, isPlan, typedIn } from './typed.js';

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

const isOfType = (type: string) => (block: unknown) => valueAt(block, 'type') === type;

/** The client joins a message's texts with a line break. */
function textIn(blocks: unknown[]): string {
  return blocks
    .map((block) => textAt(block, 'text'))
    .filter(Boolean)
    .join('\n');
}

function resultOf(block: unknown): SessionEvent {
  const parts = blocksOf(block);
  const images = parts.filter(isOfType('image')).length;
  return { kind: 'tool-result', id: textAt(block, 'tool_use_id'), text: textIn(parts), images };
}

/** A message in the user's role is a prompt only if the user typed some of it. */
function messageEvents(record: TranscriptRecord, sent: string): SessionEvent[] {
  const typed = typedIn(record).find(({ how }) => how === 'prompt' || how === 'mid-turn');
  const event: SessionEvent = typed
    ? { kind: 'prompt', text: typed.text, sent, at: typed.at }
    : { kind: 'loaded', of: isPlan(record) ? 'message' : 'notice', text: sent };
  const name = sent.startsWith('<command-') && /<command-name>\/?([^<]+)</.exec(sent)?.[1];
  return name ? [event, { kind: 'use', of: 'skill', name }] : [event];
}

function replyBytesOf(block: unknown): number {
  const input = valueAt(block, 'input');
  if (!isObject(input)) return Buffer.byteLength(textAt(block, 'text') || textAt(block, 'thinking'));
  return sum(Object.values(input), (part) => Buffer.byteLength(typeof part === 'string' ? part : JSON.stringify(part)));
}

/** The counts of a reply leave out what the server spent on an advisor or on compacting. */
function iterationsOf({ message, timestamp }: TranscriptRecord): RequestEvent[] {
  return listAt(message, 'usage', 'iterations').flatMap((usage, index) => {
    const purpose = ITERATIONS.get(textAt(usage, 'type'));
    if (!purpose) return [];
    const id = textOf(valueAt(message, 'id')) && `${textAt(message, 'id')} ${index}`;
    const model = textAt(usage, 'model') || textAt(message, 'model');
    return usageOf({ timestamp, message: { id, model, usage } }).map((request) => ({ ...request, purpose }));
  });
}

function replyEvents(record: TranscriptRecord): SessionEvent[] {
  const blocks = blocksOf(record.message);
  const [request]: RequestEvent[] = usageOf(record);
  if (request) request.replyBytes = sum(blocks, replyBytesOf);
  const events: SessionEvent[] = request ? [request, ...iterationsOf(record)] : [];
  for (const block of blocks) events.push(...callEvents(block));
  return events;
}

function compactionOf({ timestamp, compactMetadata }: TranscriptRecord): SessionEvent {
  const trigger = TRIGGERS.find((known) => known === valueAt(compactMetadata, 'trigger'));
  return { kind: 'compaction', at: timeOf(timestamp), trigger };
}

interface Kept {
  hasStarted: boolean;
  /** The records' ids. */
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
      if (kept.seen.has(record.uuid)) return [{ kind: 'skipped', why: 'repeated' }];
      kept.seen.add(record.uuid);
    }
    const events = this.#told(record);
    let previous: SessionEvent | undefined;
    for (const event of events) {
      this.#note(event, previous);
      previous = event;
    }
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
      if (valueAt(attachment, 'type') === 'queued_command')
        return messageEvents(record, textIn(blocksOf(attachment, 'prompt')) || sent.join('\n'));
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
    for (const event of events) event.agent = agent;
    return events;
  }

  /** The client notes a request of its own twice: as it was sent, and as it was answered. */
  #ownCallEvents({ attachment, timestamp, uuid }: TranscriptRecord): SessionEvent[] {
    const [source, sentTo] = [textAt(attachment, 'source'), textAt(attachment, 'sent', 'model')];
    if (sentTo) this.kept.callModels.set(source, sentTo);
    const usage = valueAt(attachment, 'came', 'usage');
    const message = { id: uuid, model: this.kept.callModels.get(source), usage };
    const purpose = source.includes('compact') ? 'summary' : 'client';
    return usage ? usageOf({ timestamp, message }).map((request) => ({ ...request, purpose })) : [];
  }

  #userEvents(record: TranscriptRecord): SessionEvent[] {
    const blocks = blocksOf(record.message);
    const results = blocks.filter(isOfType('tool_result')).map(resultOf);
    const text = textIn(blocks);
    if (!text) return results;
    if (record.isCompactSummary) return [{ kind: 'loaded', of: 'summary', text }];
    const name = record.isMeta && !/^<(local-command-|system-reminder)/.test(text) ? this.kept.skill : undefined;
    return [
      ...results,
      ...(name ? [{ kind: 'loaded', of: 'skill', name, text } as const] : messageEvents(record, text)),
    ];
  }
}

const LONG_LINE_BYTES = 2048;
const REQUEST_LOG = '{"type":"api-request';
const RESULT_COPY = Buffer.from(',"toolUseResult":');

/** A third of a transcript is the client's own copy of each tool's result, after the one that the model got. */
function withoutBulk(line: Buffer): string | undefined {
  if (line.length < LONG_LINE_BYTES) return undefined;
  if (line.toString('latin1', 0, REQUEST_LOG.length) === REQUEST_LOG) return '';
  const copyAt = line.indexOf(RESULT_COPY);
  const start = line.toString('utf8', 0, Math.max(0, copyAt));
  // In another order of fields, the record would lose its id.
  return /"uuid":"[^"]*","timestamp":"[^"]*"$/.test(start.slice(-200)) ? `${start}}` : undefined;
}

export const contents: Contents = {
  open: (kept) => new ClaudeCodeParser(kept as Kept | undefined),
  mayOmitInstructions: true,
  withoutBulk,
};
