import { isObject, parseJsonObject } from '../../base/values.js';
import type { TranscriptRecord } from '../contents-format.js';
import { RECORD_TAG, type Said, type SaidFormat, type Typed, typed } from '../said-format.js';
import { countAt, listAt, stringsOf, textAt, timeOf, valueAt } from '../settings.js';

const HEAD_BYTES = 400;
const BULKY_HEAD = /"type":"(\w+_call_output|reasoning|\w+_end|turn_context|world_state|token_count|CommandExecution)"/;
/** An editor lists its open files, and then gives the prompt under this heading. */
const EDITOR_CONTEXT = /^\s*# .*?^## My request for Codex:\n/ms;
/** Another thread, a schedule or a review began the turn. */
const FROM_CLIENT = /^(<(codex_delegation|heartbeat|hook_prompt|user_action)\b|## Code review guidelines:\n)/;
const FAILED_PATCHES = ['apply_patch verification failed', 'patch rejected'];

function isBulk(line: Buffer): boolean {
  const head = line.toString('latin1', 0, HEAD_BYTES);
  if (!BULKY_HEAD.test(head) || FAILED_PATCHES.some((start) => head.includes(start))) return false;
  return !line.includes('"{\\"answers\\"') && !line.includes(RECORD_TAG);
}

const textIn = (holder: unknown): string =>
  listAt(holder, 'content')
    .flatMap((part) => textAt(part, 'text') || [])
    .join('\n');

/** Much else stands in the user's role among the items, but only the user's words have this notice. */
export function typedIn({ type, payload, timestamp }: TranscriptRecord): Typed[] {
  if (type !== 'event_msg') return [];
  const isOlder = valueAt(payload, 'type') === 'user_message';
  if (!isOlder && valueAt(payload, 'item', 'type') !== 'UserMessage') return [];
  const text = isOlder ? textAt(payload, 'message') : textIn(valueAt(payload, 'item'));
  return FROM_CLIENT.test(text) ? [] : typed('prompt', text.replace(EDITOR_CONTEXT, ''), timeOf(timestamp));
}

class Reader {
  #turns: string[] = [];
  #isInTurn = false;
  /** The questions that await their answers, by call. */
  readonly #questions = new Map<string, unknown[]>();

  read(record: TranscriptRecord): Said[] {
    const { type, payload } = record;
    if (type === 'response_item') return this.#item(payload, timeOf(record.timestamp));
    if (type === 'event_msg') return this.#notice(record);
    if (type === 'compacted' && valueAt(payload, 'replacement_history')) {
      const kept = listAt(payload, 'replacement_history').filter((item) => valueAt(item, 'role') === 'user');
      return [{ kind: 'kept', texts: kept.map(textIn) }];
    }
    const name = type === 'session_meta' && textAt(payload, 'git', 'branch');
    return name ? [{ kind: 'branch', name }] : [];
  }

  #notice(record: TranscriptRecord): Said[] {
    const kind = valueAt(record.payload, 'type');
    if (kind === 'task_started' || kind === 'task_complete' || kind === 'turn_aborted') this.#isInTurn = false;
    if (kind === 'turn_aborted') return [{ kind: 'interruption' }];
    if (kind === 'thread_rolled_back') {
      const [id] = this.#turns.splice(Math.max(0, this.#turns.length - countAt(record.payload, 'num_turns')));
      return id ? [{ kind: 'rewind', id }] : [];
    }
    const [words] = typedIn(record);
    if (!words) return [];
    const how = this.#isInTurn ? 'mid-turn' : 'prompt';
    const id = `${this.#turns.length} ${words.at}`;
    this.#isInTurn = true;
    this.#turns.push(id);
    return [
      { kind: 'mark', id },
      { ...words, how },
    ];
  }

  #item(item: unknown, at: number | undefined): Said[] {
    const [name, callId] = [valueAt(item, 'name'), textAt(item, 'call_id')];
    if (valueAt(item, 'role') === 'assistant') {
      const isInterim = valueAt(item, 'phase') === 'commentary';
      const text = textIn(item).trim();
      if (!isInterim) this.#isInTurn = false;
      return text ? [{ kind: 'reply', text, isInterim, at }] : [];
    }
    if (FAILED_PATCHES.some((start) => textAt(item, 'output').startsWith(start))) return [{ kind: 'failure', callId }];
    if (name === 'update_plan') {
      const steps = listAt(parseJsonObject(textAt(item, 'arguments')), 'plan');
      const tasks = steps.map((it, place) => ({
        id: `${place}`,
        text: textAt(it, 'step'),
        status: textAt(it, 'status'),
      }));
      return [{ kind: 'tasks', isWholeList: true, tasks }];
    }
    if (name === 'request_user_input')
      this.#questions.set(callId, listAt(parseJsonObject(textAt(item, 'arguments')), 'questions'));
    const answers = this.#questions.has(callId) && parseJsonObject(textAt(item, 'output'))?.answers;
    if (!isObject(answers)) return [];
    return (this.#questions.get(callId) ?? []).flatMap((asked) => {
      const words = stringsOf(valueAt(answers, textAt(asked, 'id'), 'answers'));
      return typed('answer', words.join('\n'), at, textAt(asked, 'question'));
    });
  }
}

/** The summary is written as a reply, just before the compaction that repeats it. */
function withoutSummaries(reader: Reader): (record: TranscriptRecord) => Said[] {
  return (record) => (valueAt(record.metadata, 'compaction_output') ? [] : reader.read(record));
}

export const said: SaidFormat = {
  open: () => withoutSummaries(new Reader()),
  isBulk,
  keepsPrompts: true,
  sessionVariable: 'CODEX_THREAD_ID',
};
