// JSON that people edit, read so that a fault can be named with its line.
import type { Node, ParseError, ParseOptions } from 'jsonc-parser';
import { lazyPackage } from '../base/package.js';

const jsonc = lazyPackage<typeof import('jsonc-parser')>('jsonc-parser');

/** The parser, and most code that walks a value, calls itself for each level. */
const MAX_DEPTH = 200;

export type ParsedJson = { root: Node | undefined; fault?: undefined } | { fault: string };

function faultAt(text: string, offset: number, cause: string): ParsedJson {
  return { fault: `not valid JSON (${cause} on line ${text.slice(0, offset).split('\n').length})` };
}

export function isTooDeep(value: unknown, depth = 1): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

/** Where the text first nests too deeply. */
function tooDeepAt(text: string): number | undefined {
  const scanner = jsonc().createScanner(text, true);
  const closers: string[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const token = text.charAt(scanner.getTokenOffset());
    if (token === '[' || token === '{') closers.push(token === '[' ? ']' : '}');
    else if (token === closers.at(-1)) closers.pop();
    if (closers.length > MAX_DEPTH) return scanner.getTokenOffset();
  }
  return undefined;
}

export function parseJsonTree(text: string, options: ParseOptions): ParsedJson {
  const deepAt = tooDeepAt(text);
  if (deepAt !== undefined) return faultAt(text, deepAt, `more than ${MAX_DEPTH} levels of brackets`);
  const errors: ParseError[] = [];
  const root = jsonc().parseTree(text, errors, options);
  const [first] = errors;
  if (!first) return { root };
  const before = jsonc().stripComments(text.slice(0, first.offset));
  const isTrailingComma = /[}\]]/.test(text.charAt(first.offset)) && before.trimEnd().endsWith(',');
  const name = jsonc()
    .printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&');
  return faultAt(text, first.offset, isTrailingComma ? 'a comma before the closing bracket' : name.toLowerCase());
}

/** Of a text that `parseJsonTree` accepts. */
export const jsonValueOf = (text: string): unknown => jsonc().parse(text, [], { allowTrailingComma: true });
