import { isObject, sum } from '../../base/values.js';
import { FORMATS, type Format, type Traits } from './formats.js';
import { type Edit, JsonSpan } from './json-spans.js';
import { contentTokens, textTokens } from './measure.js';
import { shortenResult } from './shorten.js';
import { isStandingText } from './standing-text.js';

/** Edits to one entry, placed from its first byte, and the tokens that they take out. */
export interface Trimming {
  edits: Edit[];
  savedTokens: number;
}

/** One message or input item, reduced to what is worth remembering between requests. */
export interface Entry extends Required<Omit<Traits, 'results' | 'signedBlocks'>> {
  tokens: number;
  /** Shortens its oversize tool results. */
  shortening: Trimming;
  /** Removes its signed reasoning. */
  unsigning: Trimming;
  /** Leaves only the client's standing instructions, for when its turn is dropped. Undefined if it holds none. */
  stripping: Trimming | undefined;
}

/** For the role and the separators. */
const FRAMING_TOKENS = 3;
const NO_CHANGE: Trimming = { edits: [], savedTokens: 0 };

function blockText(block: unknown): string | undefined {
  if (!isObject(block) || (block.type !== 'text' && block.type !== 'input_text')) return undefined;
  return typeof block.text === 'string' ? block.text : undefined;
}

function shorten(content: unknown, locate: () => JsonSpan, maxTokens: number): Trimming {
  const texts = Array.isArray(content) ? content.map(blockText) : [typeof content === 'string' ? content : undefined];
  const before = texts.filter((text) => text !== undefined);
  const tokens = sum(before, textTokens);
  if (tokens <= maxTokens) return NO_CHANGE;

  const after = shortenResult(before, maxTokens);
  const savedTokens = tokens - sum(after, textTokens);
  const span = locate();
  if (!span.isArray) return { edits: [span.replaceWith(after[0])], savedTokens };
  let next = 0;
  const changed = texts.map((text) => (text === undefined || after[next++] === text ? undefined : after[next - 1]));
  const rewrites = changed.flatMap((text, index) => (text ? span.at(index, 'text').replaceWith(text) : []));
  return { edits: [...rewrites, ...span.removeItems((index) => changed[index] === '')], savedTokens };
}

function unsign(blocks: unknown[], signed: ReadonlySet<number>, span: JsonSpan): Trimming {
  const savedTokens = sum(signed, (index) => contentTokens(blocks[index]));
  if (signed.size < blocks.length) return { edits: span.removeItems((index) => signed.has(index)), savedTokens };
  // A message may not be empty.
  const placeholder = [{ type: 'text', text: '[reasoning removed]' }];
  return { edits: [span.replaceWith(placeholder)], savedTokens: savedTokens - contentTokens(placeholder) };
}

function strip(content: unknown, isBesideResults: boolean, locate: () => JsonSpan): Trimming | undefined {
  if (!Array.isArray(content)) {
    return typeof content === 'string' && isStandingText(content, isBesideResults) ? NO_CHANGE : undefined;
  }
  const stands = content.map((block) => isStandingText(blockText(block) ?? '', isBesideResults));
  if (!stands.includes(true)) return undefined;
  const savedTokens = contentTokens(content.filter((_, index) => !stands[index]));
  return { edits: locate().removeItems((index) => !stands[index]), savedTokens };
}

/** Throws a SyntaxError if the bytes are not a JSON object. */
export function readEntry(format: Format, bytes: Buffer, maxResultTokens: number): Entry {
  const message: unknown = JSON.parse(bytes.toString());
  if (!isObject(message)) throw new SyntaxError('A message is not an object.');
  let root: JsonSpan | undefined;
  const locate = (...path: (string | number)[]): JsonSpan => {
    root ??= JsonSpan.of(bytes);
    return root.at(...path);
  };
  const { results = [], signedBlocks = [], ...traits } = FORMATS[format].traitsOf(message);
  const tokens = FRAMING_TOKENS + contentTokens(message);
  const candidates = tokens > maxResultTokens ? results : [];
  const changes = candidates.map(({ path, content }) => shorten(content, () => locate(...path), maxResultTokens));
  // Spelled out, so that all entries share one shape: every request loops over them, and a spread made that slow.
  return {
    kind: traits.kind,
    stays: traits.stays ?? false,
    keepsTurn: traits.keepsTurn ?? false,
    isReference: traits.isReference ?? false,
    calls: traits.calls ?? [],
    answers: traits.answers ?? [],
    tokens,
    shortening: {
      edits: changes.flatMap((change) => change.edits),
      savedTokens: sum(changes, (change) => change.savedTokens),
    },
    unsigning:
      signedBlocks.length > 0
        ? unsign(message.content as unknown[], new Set(signedBlocks), locate('content'))
        : NO_CHANGE,
    stripping:
      message.role === 'user' ? strip(message.content, traits.kind === 'result', () => locate('content')) : undefined,
  };
}
