import { textOf } from '../../base/values.js';
import type { Contents, SessionEvent, TranscriptRecord } from '../contents-format.js';
import { listAt, textAt, timeOf, valueAt } from '../settings.js';
import { isFromModel, itemEvents } from './items.js';
import { transcript } from './transcript.js';

class Parser {
  /** A fork copies its parent's requests, so both are known by the first session's id. */
  #origin = '';
  #model: string | undefined;
  #responseId: string | undefined;
  #totals: string | undefined;
  #moment: 'start' | 'prompt' | 'other' = 'start';
  /** Codex counts a request only after its reply and the tools' outputs, which wait here until then. */
  #reply: SessionEvent[] | undefined;

  eventsOf(record: TranscriptRecord): SessionEvent[] {
    const { type, payload } = record;
    switch (type) {
      case 'session_meta':
        return this.#start(payload, timeOf(record.timestamp));
      case 'turn_context':
      case 'token_usage_record':
        this.#model = textOf(valueAt(payload, 'model')) ?? this.#model;
        this.#responseId = textOf(valueAt(payload, 'response_id'));
        return [];
      case 'response_item':
        return this.#item(payload, timeOf(record.timestamp));
      case 'compacted':
        return this.#compaction(payload);
      case 'event_msg':
        if (valueAt(payload, 'item', 'type') !== 'McpToolCall') return this.#usage(record);
        return [{ kind: 'use', of: 'mcp', name: textAt(payload, 'item', 'server') }];
      default:
        return type === 'world_state' ? [] : [{ kind: 'skipped', why: 'unknown' }];
    }
  }

  release(): SessionEvent[] {
    const events = this.#reply ?? [];
    this.#reply = undefined;
    return events;
  }

  #start(meta: unknown, at: number | undefined): SessionEvent[] {
    const isFirst = this.#origin === '';
    this.#origin = textAt(meta, 'forked_from_id') || textAt(meta, 'id');
    const subAgent = valueAt(meta, 'source', 'subagent');
    const sessionId = textOf(textAt(subAgent, 'thread_spawn', 'parent_thread_id') || textAt(meta, 'id'));
    const folder = textAt(meta, 'cwd');
    return isFirst && folder ? [{ kind: 'start', folder, at, sessionId, isSubAgent: subAgent !== undefined }] : [];
  }

  #item(item: unknown, at: number | undefined): SessionEvent[] {
    if (isFromModel(item)) [this.#reply, this.#moment] = [this.#reply ?? [], 'other'];
    const events = itemEvents(item, at);
    for (const event of events) if (event.kind === 'hook-output') event.moment = this.#moment;
    if (events.some(({ kind }) => kind === 'prompt')) {
      this.#moment = 'prompt';
      // A reply that was interrupted is never counted.
      return [...this.release(), ...events];
    }
    this.#reply?.push(...events);
    return this.#reply ? [] : events;
  }

  #compaction(payload: unknown): SessionEvent[] {
    this.#moment = 'start';
    const kept = listAt(payload, 'replacement_history')
      .flatMap((item) => itemEvents(item, undefined))
      .map(
        (event): SessionEvent =>
          event.kind === 'prompt' ? { kind: 'loaded', of: 'summary', text: event.text } : event,
      );
    return [...this.release(), { kind: 'compaction' }, ...kept];
  }

  #usage(record: TranscriptRecord): SessionEvent[] {
    const [usage] = transcript.eventsOf(record);
    if (usage?.kind !== 'usage' || usage.promptTokens + usage.billed.output === 0) return [];
    const totals = JSON.stringify(valueAt(record.payload, 'info', 'total_token_usage') ?? record.timestamp);
    if (totals === this.#totals) return [{ kind: 'skipped', why: 'repeated' }];
    const id = this.#responseId ?? `${this.#origin || record.timestamp} ${totals}`;
    [this.#totals, this.#responseId] = [totals, undefined];
    return [{ ...usage, id, model: this.#model }, ...this.release()];
  }
}

export const contents: Contents = {
  open() {
    const parser = new Parser();
    return (record) => (record ? parser.eventsOf(record) : parser.release());
  },
};
