/**
 * Finds values in JSON bytes so that they can be edited in place. Parsing a request and writing it out again would
 * round big integers, reorder numeric keys and respell escapes, in text that the provider has cached or signed.
 */

/** The bytes from `start` up to `end`. */
export interface Range {
  start: number;
  end: number;
}

export interface Edit extends Range {
  text: string;
}

type Child = [key: string, value: JsonSpan];

/** For a top-level array that opens at `start`: where its first items are known to lie, counted from there. */
type Shortcut = (key: string, start: number) => readonly Range[] | undefined;

/** Far beyond any real request. They bound the stack and the memory that parsing one value can take. */
const MAX_DEPTH = 1000;
const MAX_VALUES = 1_000_000;
const MAX_CHILDREN = 200_000;

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const BOM = Buffer.from('\ufeff');

const isSpace = (byte?: number): boolean => byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;

function expect(condition: boolean): void {
  if (!condition) throw new SyntaxError('Not JSON, or beyond its limits.');
}

function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (isSpace(bytes[at])) at++;
  return at;
}

function endOfString(bytes: Buffer, start: number): number {
  let at = start + 1;
  for (; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
  return at + 1;
}

/** Only matches brackets and quotes. Whether the value is well formed shows when it is parsed. */
function endOfValue(bytes: Buffer, start: number): number {
  let depth = 0;
  let values = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at) - 1;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) expect(++depth <= MAX_DEPTH && ++values <= MAX_VALUES);
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      if (depth-- === 0) return at;
    } else if (depth === 0 && (byte === COMMA || isSpace(byte))) return at;
    else if (byte === COMMA) expect(++values <= MAX_VALUES);
  }
  return bytes.length;
}

/** One value in a document. Reading it throws a SyntaxError if it is malformed. */
export class JsonSpan {
  private children: Child[] | undefined;

  private constructor(
    private readonly document: Buffer,
    readonly start: number,
    readonly end: number,
  ) {}

  /** The object or array that is the whole document. */
  static of(document: Buffer, shortcut?: Shortcut): JsonSpan {
    const start = skipSpace(document, document.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0);
    const root = JsonSpan.container(document, start, [], shortcut);
    expect(skipSpace(document, root.end) === document.length);
    return root;
  }

  get bytes(): Buffer {
    return this.document.subarray(this.start, this.end);
  }

  get isArray(): boolean {
    return this.document[this.start] === OPEN_ARRAY;
  }

  parse(): unknown {
    return JSON.parse(this.document.toString('utf8', this.start, this.end));
  }

  /** An object's members in order, or an array's items with empty keys. */
  entries(): Child[] {
    this.children ??= JsonSpan.container(this.document, this.start, []).entries();
    return this.children;
  }

  items(): JsonSpan[] {
    return this.entries().map(([, value]) => value);
  }

  /** The value at a path that is known to exist. Of repeated keys the last counts, as in JSON.parse. */
  at(...path: readonly (string | number)[]): JsonSpan {
    return path.reduce<JsonSpan>((parent, step) => {
      const entries = parent.entries();
      const entry = typeof step === 'number' ? entries[step] : entries.findLast(([key]) => key === step);
      if (!entry) throw new RangeError(`No value at ${path.join('.')}.`);
      return entry[1];
    }, this);
  }

  replaceWith(value: unknown): Edit {
    return { start: this.start, end: this.end, text: JSON.stringify(value) };
  }

  /** Edits that take items out of this array along with their commas. One item at least must stay. */
  removeItems(isRemoved: (index: number) => boolean): Edit[] {
    const items = this.items();
    const edits: Edit[] = [];
    for (let first = 0, next = 1; first < items.length; first = next++) {
      if (!isRemoved(first)) continue;
      while (next < items.length && isRemoved(next)) next++;
      const isAtEnd = next === items.length;
      const start = isAtEnd ? this.at(first - 1).end : this.at(first).start;
      edits.push({ start, end: isAtEnd ? this.at(next - 1).end : this.at(next).start, text: '' });
    }
    return edits;
  }

  /** Reads the object or array that opens at `start`, skipping the items that are `known` to begin it. */
  private static container(document: Buffer, start: number, known: readonly Range[], shortcut?: Shortcut): JsonSpan {
    const isArray = document[start] === OPEN_ARRAY;
    expect(isArray || document[start] === OPEN_OBJECT);
    const children = known.map((item): Child => ['', new JsonSpan(document, start + item.start, start + item.end)]);
    let at = skipSpace(document, children.at(-1)?.[1].end ?? start + 1);
    const take = (span: JsonSpan): JsonSpan => {
      expect(at < span.end);
      at = skipSpace(document, span.end);
      return span;
    };
    const pass = (mark: number): void => {
      expect(document[at] === mark);
      at = skipSpace(document, at + 1);
    };
    while (document[at] !== (isArray ? CLOSE_ARRAY : CLOSE_OBJECT)) {
      if (children.length > 0) pass(COMMA);
      let key = '';
      if (!isArray) {
        expect(document[at] === QUOTE);
        key = take(new JsonSpan(document, at, endOfString(document, at))).parse() as string;
        pass(COLON);
      }
      const items = document[at] === OPEN_ARRAY ? shortcut?.(key, at) : undefined;
      const value = items
        ? JsonSpan.container(document, at, items)
        : new JsonSpan(document, at, endOfValue(document, at));
      expect(children.push([key, take(value)]) <= MAX_CHILDREN);
    }
    const span = new JsonSpan(document, start, at + 1);
    span.children = children;
    return span;
  }
}

/** The edits may come in any order, but must not overlap. */
export function applyEdits(document: Buffer, edits: readonly Edit[]): Buffer {
  const pieces: Buffer[] = [];
  let at = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (start > at) pieces.push(document.subarray(at, start));
    if (text !== '') pieces.push(Buffer.from(text));
    at = end;
  }
  pieces.push(document.subarray(at));
  return Buffer.concat(pieces);
}
