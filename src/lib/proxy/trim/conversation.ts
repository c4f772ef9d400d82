import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { sum } from '../../base/values.js';
import { type Entry, readEntry } from './entry.js';
import { FORMATS, type Format } from './formats.js';
import { JsonSpan } from './json-spans.js';
import { contentTokens, systemTokens, toolTokens } from './measure.js';
import { NOTHING_SHARED, RecentLists } from './recent-lists.js';

export interface Conversation {
  format: Format;
  bytes: Buffer;
  model: string | undefined;
  hasServerState: boolean;
  /** Tools and top-level instructions. */
  fixedTokens: number;
  entries: Entry[];
  /** Where the entries are in `bytes`. */
  list: JsonSpan;
}

/** Top-level fields that go into the prompt. `input` is here for when it is a string. */
const FIXED_FIELDS: ReadonlyMap<string, (value: unknown) => number> = new Map([
  ['system', systemTokens],
  ['instructions', contentTokens],
  ['input', contentTokens],
  ['tools', toolTokens],
  ['functions', toolTokens],
]);

const REMEMBERED_BYTES = 4 * 1024 * 1024;
const REMEMBERED_FIELDS = 1000;
const ENTRY_BYTES = 1000;

const fingerprint = (kind: string, bytes: Buffer): string =>
  createHash('sha256').update(`${kind}:`).update(bytes).digest('base64');

function approximateBytes({ shortening, unsigning, calls, answers }: Entry): number {
  const edits = [...shortening.edits, ...unsigning.edits].map((edit) => edit.text);
  const texts = [...edits, ...calls, ...answers.map((answer) => answer.call)];
  return ENTRY_BYTES + sum(texts, (text) => 50 + 2 * text.length);
}

/**
 * Reads request bodies. A conversation resends its whole history on every turn, so each message is parsed, counted
 * and shortened once. After that it is known by its place in the last request or, if something before it changed, by
 * its hash. Forgetting one costs time and changes no outcome.
 */
export class ConversationReader {
  private readonly entries = new LRUCache<string, Entry>({
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: approximateBytes,
  });
  private readonly recentLists = new RecentLists();
  private readonly fieldTokens = new LRUCache<string, number>({ max: REMEMBERED_FIELDS });

  constructor(private readonly maxResultTokens: number) {}

  /** Undefined if the body is not a well-formed request of this format. */
  read(format: Format, bytes: Buffer): Conversation | undefined {
    try {
      return this.parse(format, bytes);
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
  }

  private parse(format: Format, bytes: Buffer): Conversation | undefined {
    const { listKey, hasServerState } = FORMATS[format];
    const fields = new Map<string, unknown>();
    let fixedTokens = 0;
    let list: JsonSpan | undefined;
    let shared = NOTHING_SHARED;
    const members = JsonSpan.of(bytes, (key, start) => {
      if (key !== listKey) return undefined;
      shared = this.recentLists.sharedStart(format, bytes.subarray(start));
      return shared.items;
    }).entries();
    // Parsers disagree on which of two equal keys counts.
    if (new Map(members).size < members.length) return undefined;
    for (const [key, span] of members) {
      const count = FIXED_FIELDS.get(key);
      if (key === listKey && span.isArray) list = span;
      else if (count) fixedTokens += this.countField(key, span, count);
      else fields.set(key, span.parse());
    }
    if (format === 'responses') list ??= JsonSpan.of(Buffer.from('[]'));
    if (!list) return undefined;
    const entries = list.items().map((item, index) => shared.entries[index] ?? this.entry(format, item.bytes));
    if (entries.length > 0) this.recentLists.remember(format, list, entries, shared);
    const model = fields.get('model');
    return {
      format,
      bytes,
      model: typeof model === 'string' ? model : undefined,
      hasServerState: hasServerState(fields),
      fixedTokens,
      entries,
      list,
    };
  }

  private countField(name: string, span: JsonSpan, count: (value: unknown) => number): number {
    const key = fingerprint(name, span.bytes);
    const tokens = this.fieldTokens.get(key) ?? count(span.parse());
    this.fieldTokens.set(key, tokens);
    return tokens;
  }

  private entry(format: Format, bytes: Buffer): Entry {
    const key = fingerprint(format, bytes);
    const known = this.entries.get(key);
    if (known) return known;
    const entry = readEntry(format, bytes, this.maxResultTokens);
    this.entries.set(key, entry);
    return entry;
  }
}
