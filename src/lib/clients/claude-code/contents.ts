import { textOf } from '../../base/values.js';
import {
  type Contents,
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

const BOOKKEEPING =
  /^(system|summary|progress|api-request.*|queue-operation|last-prompt|cost-state|tools-used|call-started|atis-latch|file-history-.*|(custom|ai)-title|(permission-)?mode|agent-.*|pr-link|tag)$/;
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

const textIn = (blocks: unknown[]): string => blocks.map((block) => textAt(block, 'text')).join('');

function resultOf(block: unknown): SessionEvent {
  const parts = blocksOf(block);
  const images = parts.filter((part) => valueAt(part, 'type') === 'image').length;
  return { kind: 'tool-result', id: textAt(block, 'tool_use_id'), text: textIn(parts), images };
}

class Parser {
  #attachments = new Attachments();
  readonly #seen = new Set<unknown>();
  #hasStarted = false;
  /** Its text is the next message. */
  #skill: string | undefined;

  eventsOf(record: TranscriptRecord): SessionEvent[] {
    if (record.uuid && this.#seen.has(record.uuid)) return [{ kind: 'skipped', why: 'repeated' }];
    this.#seen.add(record.uuid);
    const events = this.#told(record);
    for (const event of events) {
      if (event.kind === 'use' && event.of === 'skill') this.#skill = event.name;
      if (event.kind === 'usage') this.#skill = undefined;
      if (event.kind === 'compaction') this.#attachments = new Attachments();
    }
    const folder = !this.#hasStarted && textOf(record.cwd);
    if (!folder) return events;
    this.#hasStarted = true;
    return [{ kind: 'start', folder, at: timeOf(record.timestamp) }, ...events];
  }

  #told(record: TranscriptRecord): SessionEvent[] {
    const { type = 'assistant', message } = record;
    if (type === 'user') return this.#userEvents(record);
    if (type === 'attachment') {
      const sent = listAt(record, 'rendered').map((part) => textAt(part, 'content'));
      return this.#attachments.eventsOf(record.attachment, sent.join('\n'));
    }
    const isKnown = type === 'assistant' ? message !== undefined : BOOKKEEPING.test(String(type));
    if (!isKnown) return [{ kind: 'skipped', why: 'unknown' }];
    const events = transcript.eventsOf(record).filter((event) => event.kind === 'usage' || event.kind === 'compaction');
    return type === 'assistant' ? [...events, ...blocksOf(message).flatMap(callEvents)] : events;
  }

  #userEvents({ message, isMeta, isCompactSummary, timestamp }: TranscriptRecord): SessionEvent[] {
    const blocks = blocksOf(message);
    const results = blocks.filter((block) => valueAt(block, 'type') === 'tool_result').map(resultOf);
    const text = textIn(blocks);
    if (!text) return results;
    if (isCompactSummary) return [{ kind: 'loaded', of: 'summary', text }];
    const isNotice = NOT_TYPED.test(text);
    if (isMeta && this.#skill && !isNotice)
      return [...results, { kind: 'loaded', of: 'skill', name: this.#skill, text }];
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
  open() {
    const parser = new Parser();
    return (record) => (record ? parser.eventsOf(record) : []);
  },
  ignoredStart: '{"type":"api-request',
};
