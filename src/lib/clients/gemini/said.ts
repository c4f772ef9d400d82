import { isObject, parseJsonObject } from '../../base/values.js';
import type { TranscriptRecord } from '../contents-format.js';
import { type Said, type SaidFormat, type Typed, typed } from '../said-format.js';
import { listAt, stringsOf, textAt, timeOf, valueAt } from '../settings.js';
import { transcript } from './transcript.js';

const ADDED = /<(hook_context|session_context|loaded_context)>.*?<\/\1>/gs;
const MENTIONED_FILES = /\n--- Content from referenced files ---.*/s;
const FROM_CLIENT =
  /^(System: (Potential loop|Please continue)|<state_snapshot>|I ran the following shell command:|Please continue\.$)/;

function textIn(content: unknown): string {
  const parts = typeof content === 'string' ? [{ text: content }] : [content].flat();
  return parts.map((part) => (valueAt(part, 'thought') ? '' : textAt(part, 'text'))).join('');
}

const isSummary = (record: TranscriptRecord): boolean =>
  !record.displayContent && transcript.eventsOf(record).some(({ kind }) => kind === 'compaction');

/** After a compression the client writes the turns that it kept again, which one record alone cannot show. */
export function typedIn(record: TranscriptRecord): Typed[] {
  const { type, content, displayContent, timestamp } = record;
  if (type !== 'user' || isSummary(record)) return [];
  if ([content].flat().some((part) => valueAt(part, 'functionResponse'))) return [];
  const text = textIn(displayContent ?? content)
    .replace(ADDED, '')
    .replace(MENTIONED_FILES, '');
  // The client's own follow-ups are displayed as the prompt that led to them.
  return FROM_CLIENT.test(textIn(content).replace(ADDED, '').trim()) ? [] : typed('prompt', text, timeOf(timestamp));
}

function callSays(call: unknown, at: number | undefined): Said[] {
  if (/^(error|cancelled)$/.test(textAt(call, 'status'))) return [{ kind: 'failure', callId: textAt(call, 'id') }];
  if (valueAt(call, 'name') === 'write_todos') {
    const tasks = listAt(call, 'args', 'todos').map((it, place) => ({
      id: `${place}`,
      text: textAt(it, 'description'),
      status: textAt(it, 'status'),
    }));
    return [{ kind: 'tasks', isWholeList: true, tasks }];
  }
  if (valueAt(call, 'name') !== 'ask_user') return [];
  const output = parseJsonObject(textAt(listAt(call, 'result')[0], 'functionResponse', 'response', 'output'));
  return listAt(call, 'args', 'questions').flatMap((asked, place) =>
    typed('answer', textAt(output, 'answers', `${place}`), at, textAt(asked, 'question')),
  );
}

/** A message is written again, whole, each time it changes. */
class Reader {
  readonly #seen = new Set<string>();
  /** The user's messages that the context holds, by id. */
  readonly #held = new Map<string, string>();
  /** The id under which each message was first written, by that of its copy. */
  readonly #originals = new Map<string, string>();
  #isCopying = false;

  read(record: TranscriptRecord): Said[] {
    if (record.$rewindTo) {
      const id = textAt(record, '$rewindTo');
      return [{ kind: 'rewind', id: this.#originals.get(id) ?? id }];
    }
    const rewritten = listAt(record.$set, 'messages').filter(isObject);
    if (rewritten.length > 0) return this.#rewritten(rewritten);
    const removed = stringsOf(valueAt(record.$patch, 'removeIds'));
    return removed.length > 0 ? this.#settled(removed) : this.#message(record);
  }

  #rewritten(messages: TranscriptRecord[]): Said[] {
    const said = messages.flatMap((message) => this.#message(message));
    const ids = new Set(messages.map(({ id }) => id));
    return [...said, ...this.#settled([...this.#held.keys()].filter((id) => !ids.has(id)))];
  }

  #settled(removedIds: string[]): Said[] {
    this.#isCopying = false;
    for (const id of removedIds) this.#held.delete(id);
    return [{ kind: 'kept', texts: [...this.#held.values()] }];
  }

  #isNew(key: string): boolean {
    const isNew = !this.#seen.has(key);
    this.#seen.add(key);
    return isNew;
  }

  #message(record: TranscriptRecord): Said[] {
    const [id, at] = [textAt(record, 'id'), timeOf(record.timestamp)];
    // A copy has no counts, so a reply with them is new even if the client never said that the copying was over.
    if (record.tokens && !this.#seen.has(id)) this.#isCopying = false;
    if (record.type === 'gemini') return this.#isCopying ? [] : this.#reply(record, id, at);
    if (record.type !== 'user' || (id && !this.#isNew(id))) return [];
    this.#isCopying ||= isSummary(record);
    const [words] = typedIn(record);
    if (!words) return [];
    const original = this.#isCopying && [...this.#held].findLast(([, text]) => text === words.text)?.[0];
    this.#held.set(id, words.text);
    if (!original) return [{ kind: 'mark', id }, words];
    this.#originals.set(id, this.#originals.get(original) ?? original);
    return [];
  }

  #reply({ content, toolCalls }: TranscriptRecord, id: string, at: number | undefined): Said[] {
    const text = textIn(content).trim();
    const said: Said[] = (!id || this.#isNew(id)) && text ? [{ kind: 'reply', text, at }] : [];
    const ended = [toolCalls].flat().filter((call) => valueAt(call, 'result') && this.#isNew(textAt(call, 'id')));
    return [...said, ...ended.flatMap((call) => callSays(call, at))];
  }
}

export const said: SaidFormat = {
  open() {
    const reader = new Reader();
    return (record) => reader.read(record);
  },
};
