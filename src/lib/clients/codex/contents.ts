import { textOf } from '../../base/values.js';
import { normaliseRemote } from '../../disk/git.js';
import type { Contents, Parser, SessionEvent, StartEvent, TranscriptRecord } from '../contents-format.js';
import { countAt, listAt, textAt, timeOf, valueAt } from '../settings.js';
import { isFromModel, itemEvents } from './items.js';
import { typedIn } from './said.js';
import { transcript } from './transcript.js';

const BOOKKEEPING = ['world_state', 'inter_agent_communication_metadata'];
const FAST_TIERS: unknown[] = ['priority', 'fast'];

interface Kept {
  hasStarted: boolean;
  moment: 'start' | 'prompt' | 'other';
  /** Codex counts a request only after its reply and the tools' outputs. */
  isInReply: boolean;
  model?: string;
  responseId?: string;
  totals?: string;
}

function startOf(meta: unknown, at: number | undefined): StartEvent {
  const [folder, threadId] = [textAt(meta, 'cwd'), textOf(valueAt(meta, 'id'))];
  const subAgent = valueAt(meta, 'source', 'subagent');
  const spawn = valueAt(subAgent, 'thread_spawn');
  const parent = textAt(meta, 'parent_thread_id') || textAt(spawn, 'parent_thread_id');
  const root = textAt(meta, 'session_id') || parent;
  const agentType = textOf(subAgent) ?? (textAt(subAgent, 'other') || textAt(spawn, 'agent_role') || 'unknown');
  const [remote, baseId] = [textAt(meta, 'git', 'repository_url'), textAt(meta, 'history_base', 'thread_id')];
  return {
    kind: 'start',
    folder,
    at,
    threadId,
    sessionId: subAgent && parent ? (root === threadId ? parent : root) : threadId,
    agentType: subAgent ? agentType : undefined,
    parentId: textOf(parent || textAt(meta, 'forked_from_id') || baseId),
    clientVersion: textOf(valueAt(meta, 'cli_version')),
    origin: remote ? normaliseRemote(remote, folder) : undefined,
    base: baseId ? { id: baseId, endBytes: countAt(meta, 'history_base', 'end_byte_offset') } : undefined,
  };
}

class CodexParser implements Parser {
  constructor(readonly kept: Kept = { hasStarted: false, moment: 'start', isInReply: false }) {}

  eventsOf(record: TranscriptRecord): SessionEvent[] {
    const { type, payload, timestamp } = record;
    switch (type) {
      case 'session_meta':
        return this.#start(payload, timeOf(timestamp));
      case 'turn_context':
      case 'token_usage_record':
        this.kept.model = textOf(valueAt(payload, 'model')) ?? this.kept.model;
        this.kept.responseId = textOf(valueAt(payload, 'response_id'));
        return [];
      case 'response_item':
        return this.#item(payload);
      case 'compacted':
        return this.#compaction(payload, timeOf(timestamp));
      case 'event_msg':
        return this.#notice(record);
      default:
        return BOOKKEEPING.includes(String(type)) ? [] : [{ kind: 'skipped', why: 'unknown' }];
    }
  }

  /** A fork's copy of its parent's history has the parent's first record too. */
  #start(meta: unknown, at: number | undefined): SessionEvent[] {
    const events: SessionEvent[] = this.kept.hasStarted || !textAt(meta, 'cwd') ? [] : [startOf(meta, at)];
    this.kept.hasStarted = true;
    const fromId = textAt(meta, 'forked_from_id');
    return fromId && !valueAt(meta, 'history_base') ? [...events, { kind: 'fork', fromId }] : events;
  }

  #notice(record: TranscriptRecord): SessionEvent[] {
    const { payload, timestamp } = record;
    if (valueAt(payload, 'item', 'type') === 'McpToolCall')
      return [{ kind: 'use', of: 'mcp', name: textAt(payload, 'item', 'server') }];
    const tier = valueAt(payload, 'thread_settings', 'service_tier');
    if (tier !== undefined) return [{ kind: 'speed', isFast: FAST_TIERS.includes(tier), at: timeOf(timestamp) }];
    // The message itself is one of the items before it.
    const [typed] = typedIn(record);
    return typed ? [{ kind: 'prompt', text: typed.text, sent: '', at: typed.at }] : this.#usage(record);
  }

  #item(item: unknown): SessionEvent[] {
    const { kept } = this;
    const events = itemEvents(item);
    if (isFromModel(item)) {
      if (!kept.isInReply) events.unshift({ kind: 'reply' });
      kept.isInReply = true;
      kept.moment = 'other';
    }
    for (const event of events) if (event.kind === 'hook-output') event.moment = kept.moment;
    if (events.some((event) => event.kind === 'loaded' && event.of === 'message')) {
      kept.moment = 'prompt';
      // A reply that was interrupted is never counted.
      kept.isInReply = false;
    }
    return events;
  }

  #compaction(payload: unknown, at: number | undefined): SessionEvent[] {
    this.kept.moment = 'start';
    this.kept.isInReply = false;
    const history = listAt(payload, 'replacement_history').flatMap(itemEvents);
    return [
      { kind: 'compaction', at, summaryRequestId: textOf(valueAt(payload, 'compaction_response_id')) },
      ...history,
    ];
  }

  #usage(record: TranscriptRecord): SessionEvent[] {
    const { kept } = this;
    const [usage] = transcript.eventsOf(record);
    if (usage?.kind !== 'usage' || usage.promptTokens + usage.billed.output === 0) return [];
    const totals = JSON.stringify(valueAt(record.payload, 'info', 'total_token_usage') ?? record.timestamp);
    if (totals === kept.totals) return [{ kind: 'skipped', why: 'repeated' }];
    const event = Object.assign(usage, {
      id: kept.responseId ?? totals,
      isLocalId: !kept.responseId,
      model: kept.model,
    });
    kept.totals = totals;
    kept.responseId = undefined;
    kept.isInReply = false;
    return [event];
  }
}

export const contents: Contents = { open: (kept) => new CodexParser(kept as Kept | undefined) };
