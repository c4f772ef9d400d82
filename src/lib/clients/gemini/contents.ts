import { isObject } from '../../base/values.js';
import { hashText } from '../../text/fingerprint.js';
import {
  type Contents,
  type Parser,
  type SessionEvent,
  type ToolCallEvent,
  type TranscriptRecord,
  toolCallEvents,
} from '../contents-format.js';
import { listAt, textAt, timeOf, valueAt } from '../settings.js';
import { typedIn } from './said.js';
import { transcript } from './transcript.js';

const ACTIONS = new Map<string, ToolCallEvent['action']>([
  ['read_file', 'read'],
  ['replace', 'edit'],
  ['write_file', 'edit'],
  ['run_shell_command', 'command'],
]);

const HOOK_TEXT = /<hook_context>.*?<\/hook_context>/gs;
const INSTRUCTIONS = /--- Context from: (.+?) ---\n.*?--- End of Context from: \1 ---/gs;
const SERVER_TEXT =
  /The following are instructions provided by the tool server '(.+?)':.*?end of server instructions\]---/gs;

/** Hooks' text, instruction files and servers' instructions are pasted into prompts and tool results. */
function takeApart(text: string, moment: 'start' | 'prompt' | 'other'): { rest: string; events: SessionEvent[] } {
  const events: SessionEvent[] = [];
  const take = (event: SessionEvent): string => {
    events.push(event);
    return '';
  };
  const rest = text
    .replace(HOOK_TEXT, (found) => take({ kind: 'hook-output', moment, text: found }))
    .replace(SERVER_TEXT, (found, name: string) => take({ kind: 'listing', of: 'mcp-instructions', name, text: found }))
    .replace(INSTRUCTIONS, (found, name: string) => take({ kind: 'loaded', of: 'instructions', name, text: found }));
  return { rest: rest.trim(), events };
}

function usesOf(tool: string, call: unknown): SessionEvent[] {
  if (tool === 'activate_skill') return [{ kind: 'use', of: 'skill', name: textAt(call, 'args', 'name') }];
  if (tool === 'invoke_agent') return [{ kind: 'use', of: 'agent', name: textAt(call, 'args', 'agent_name') }];
  const name = /\((.+) MCP Server\)$/.exec(textAt(call, 'displayName'))?.[1] ?? /^mcp_([^_]+)_/.exec(tool)?.[1];
  return name ? [{ kind: 'use', of: 'mcp', name }] : [];
}

interface Kept {
  seen: Set<string>;
  compactions: number;
  /** After a summary, the client writes the turns that it keeps again, under new ids. */
  isCopying: boolean;
}

/** A message is written again, whole, each time it changes. */
class GeminiParser implements Parser {
  constructor(readonly kept: Kept = { seen: new Set(), compactions: 0, isCopying: false }) {}

  eventsOf(record: TranscriptRecord): SessionEvent[] {
    if (record.$patch || record.tokens) this.kept.isCopying = false;
    if (record.$set) return listAt(record.$set, 'messages').flatMap((it) => (isObject(it) ? this.eventsOf(it) : []));
    if (record.type === 'user') return this.#userEvents(record);
    if (record.type !== 'gemini') {
      const isKnown =
        record.sessionId || record.$rewindTo || record.$patch || /^(info|warning|error)$/.test(textAt(record, 'type'));
      return isKnown ? [] : [{ kind: 'skipped', why: 'unknown' }];
    }
    const usage = record.tokens ? transcript.eventsOf(record).filter((event) => event.kind === 'usage') : [];
    return [...usage, ...listAt(record, 'toolCalls').flatMap((call) => this.#callEvents(call))];
  }

  #isNew(kind: string, id: string): boolean {
    const isNew = id === '' || !this.kept.seen.has(`${kind} ${id}`);
    this.kept.seen.add(`${kind} ${id}`);
    return isNew;
  }

  #callEvents(call: unknown): SessionEvent[] {
    const [id, tool] = [textAt(call, 'id'), textAt(call, 'name')];
    const results = listAt(call, 'result').flatMap((part) => this.#resultEvents(part));
    if (!this.#isNew('call', id)) return results;
    const action = ACTIONS.get(tool) ?? 'other';
    const file = textAt(call, 'args', 'file_path') || textAt(call, 'args', 'absolute_path');
    const command = action === 'command' ? textAt(call, 'args', 'command') : undefined;
    return [
      ...toolCallEvents({ id, tool, action, paths: file ? [file] : [], command }),
      ...usesOf(tool, call),
      ...results,
    ];
  }

  #resultEvents(part: unknown): SessionEvent[] {
    const [id, response] = [textAt(part, 'functionResponse', 'id'), valueAt(part, 'functionResponse', 'response')];
    if (!response || !this.#isNew(`result ${this.kept.compactions}`, id)) return [];
    const { rest, events } = takeApart(textAt(response, 'output') || textAt(response, 'error'), 'other');
    return [{ kind: 'tool-result', id, text: rest, tool: textAt(part, 'functionResponse', 'name') }, ...events];
  }

  #userEvents(record: TranscriptRecord): SessionEvent[] {
    if (!this.#isNew('message', textAt(record, 'id'))) return [{ kind: 'skipped', why: 'repeated' }];
    const parts = typeof record.content === 'string' ? [{ text: record.content }] : listAt(record, 'content');
    if (transcript.eventsOf(record).some(({ kind }) => kind === 'compaction')) {
      this.kept.isCopying = true;
      this.kept.compactions++;
      return [
        { kind: 'compaction', at: timeOf(record.timestamp) },
        { kind: 'loaded', of: 'summary', text: textAt(parts[0], 'text') },
      ];
    }
    // The start's hooks stand before the prompt, and the prompt's own follow it as a part.
    const texts = parts.map((part, index) => takeApart(textAt(part, 'text'), index === 0 ? 'start' : 'prompt'));
    const events = [...parts.flatMap((part) => this.#resultEvents(part)), ...texts.flatMap((text) => text.events)];
    const sent = texts.map(({ rest }) => rest).join('');
    const [typed] = typedIn(record);
    if (!typed) return sent ? [...events, { kind: 'loaded', of: 'notice', text: sent }] : events;
    const isCopy = !this.#isNew('words', hashText(typed.text)) && this.kept.isCopying;
    return [
      isCopy ? { kind: 'loaded', of: 'message', text: sent } : { kind: 'prompt', text: typed.text, sent, at: typed.at },
      ...events,
    ];
  }
}

export const contents: Contents = {
  open: (kept) => new GeminiParser(kept as Kept | undefined),
  // They have a system prompt of their own.
  uncachedSummaryRequests: 2,
};
