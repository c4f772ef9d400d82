// How Claude Code reads the text of an instruction file: what it strips, and what it takes for an import.
import type { Token } from 'markdown-it';
import { lazyPackage } from '../../base/package.js';
import { splitFrontMatter } from '../front-matter.js';

const markdownIt = lazyPackage<typeof import('markdown-it').default>('markdown-it');

const IMPORT = /(?<=^@|\s@)(?=[\w./~-])(?:[^\s\\]|\\ )+/g;
/** Wider than IMPORT: markup may stand before the `@` and after the name. */
const POSSIBLE_IMPORT = /(?<=(?:^|[^A-Za-z\d])@)(?:[^\s\\]|\\ )+/g;
/** Whatever could turn an `@` after it into code, HTML or an escape. */
const MARKUP = /[`<\\]|~~~| {4}|\t/;
const CLOSING_PUNCTUATION = '.,;:!?)]}';

function newParser(): InstanceType<ReturnType<typeof markdownIt>> {
  const MarkdownIt = markdownIt();
  return new MarkdownIt({ html: true });
}

function withoutComments(text: string): string {
  let kept = '';
  let position = 0;
  for (let open = text.indexOf('<!--'); open >= 0; open = text.indexOf('<!--', position)) {
    const close = text.indexOf('-->', open + 4);
    if (close < 0) break;
    kept += text.slice(position, open);
    position = close + 3;
  }
  return kept + text.slice(position);
}

const isComment = (token: Token): boolean => token.type === 'html_block' && /^\s*<!--/.test(token.content);

/** Without front matter, block comments and outer white space. Comments in a line, list, quote or fence stay. */
export function sentTextOf(text: string): string {
  const { body } = splitFrontMatter(text);
  if (!/^ {0,3}<!--/m.test(body)) return body.trim();

  const parser = newParser();
  const tokens: Token[] = [];
  parser.block.parse(body, parser, {}, tokens);
  const lines: (string | undefined)[] = body.split('\n');
  for (const token of tokens) {
    if (!token.map || token.level > 0 || !isComment(token)) continue;
    let [from, to] = token.map;
    const rest = withoutComments(lines.slice(from, to).join('\n'));
    if (rest.trim() !== '') lines[from++] = rest;
    else while (lines[to] === '') to++;
    lines.fill(undefined, from, to);
  }
  return lines
    .filter((line) => line !== undefined)
    .join('\n')
    .trim();
}

export function isEmptyWhenSent(text: string): boolean {
  return withoutComments(splitFrontMatter(text).body).trim() === '' && sentTextOf(text) === '';
}

function importName(written: string, closers = CLOSING_PUNCTUATION): string {
  const name = (written.split('#')[0] ?? '').replaceAll('\\ ', ' ');
  let end = name.length;
  while (end > 0 && closers.includes(name.charAt(end - 1))) end--;
  return name.slice(0, end);
}

/** The runs of plain text. Each starts afresh after emphasis, a link or a code span. */
function proseOf(body: string): string[] {
  const tokens = newParser().parse(body, {});
  return tokens.flatMap((token, at) => {
    if (isComment(token)) return withoutComments(token.content);
    const runs = (token.children ?? []).filter(({ type }) => type === 'text').map(({ content }) => content);
    // An item of a tight list is also searched as written, code spans and all.
    return token.type === 'inline' && tokens[at - 1]?.hidden ? [token.content, ...runs] : runs;
  });
}

/** The `@` imports for which `exists` holds. The Markdown parser is loaded only if one of them might be in code. */
export function importsOf(text: string, exists: (name: string) => boolean): string[] {
  if (!text.includes('@')) return [];
  const { body } = splitFrontMatter(text);
  const namesIn = (prose: string): string[] => (prose.match(IMPORT) ?? []).map((written) => importName(written));
  const possible = [...body.matchAll(POSSIBLE_IMPORT)].filter(({ 0: written, index }) => {
    const opensCodeSpan = body[index - 2] === '`' && written.includes('`');
    const names = [importName(written), importName(written.split(/[*[\]`<|]|~~/)[0] ?? '', `${CLOSING_PUNCTUATION}_`)];
    return !opensCodeSpan && names.some(exists);
  });
  const last = possible.at(-1);
  if (!last) return [];

  const plain = namesIn(body).filter(exists);
  const isPlain = plain.length === possible.length && !MARKUP.test(body.slice(0, last.index));
  return [...new Set(isPlain ? plain : proseOf(body).flatMap(namesIn).filter(exists))];
}
