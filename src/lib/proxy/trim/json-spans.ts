/**
 * Finds values in JSON bytes so that they can be edited in place. Parsing a request and writing it out again would
 * round big integers, reorder numeric keys and respell escapes, in text that the provider has cached or signed.
 */

/** Replaces the bytes from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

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
  private children: [key: string, value: JsonSpan][] | undefined;

  private constructor(
    private readonly document: Buffer,
    readonly start: number,
    readonly end: number,
  ) {}

  static of(document: Buffer): JsonSpan {
    let end = document.length;
    while (isSpace(document[end - 1])) end--;
    const start = skipSpace(document, document.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0);
    return new JsonSpan(document, start, end);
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
  entries(): [key: string, value: JsonSpan][] {
    this.children ??= this.split();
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
    const lastKept = items.findLastIndex((_, index) => !isRemoved(index));
    return items.flatMap((item, index) => {
      if (!isRemoved(index)) return [];
      const start = index < lastKept ? item.start : this.at(index - 1).end;
      return { start, end: index < lastKept ? this.at(index + 1).start : item.end, text: '' };
    });
  }

  private split(): [key: string, value: JsonSpan][] {
    const { document, isArray } = this;
    const last = this.end - 1;
    expect(isArray || document[this.start] === OPEN_OBJECT);
    expect(document[last] === (isArray ? CLOSE_ARRAY : CLOSE_OBJECT));
    const children: [string, JsonSpan][] = [];
    let at = skipSpace(document, this.start + 1);
    const take = (end: number): JsonSpan => {
      expect(at < end && end <= last);
      const span = new JsonSpan(document, at, end);
      at = skipSpace(document, end);
      return span;
    };
    const pass = (mark: number): void => {
      expect(document[at] === mark);
      at = skipSpace(document, at + 1);
    };
    while (at < last) {
      if (children.length > 0) pass(COMMA);
      let key = '';
      if (!isArray) {
        expect(document[at] === QUOTE);
        key = take(endOfString(document, at)).parse() as string;
        pass(COLON);
      }
      expect(children.push([key, take(endOfValue(document, at))]) <= MAX_CHILDREN);
    }
    return children;
  }
}

/** The edits may come in any order, but must not overlap. */
export function applyEdits(document: Buffer, edits: readonly Edit[]): Buffer {
  const pieces: Buffer[] = [];
  let at = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    pieces.push(document.subarray(at, start), Buffer.from(text));
    at = end;
  }
  pieces.push(document.subarray(at));
  return Buffer.concat(pieces);
}
