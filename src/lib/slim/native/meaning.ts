// What a native copy says, apart from how a formatter would write it.
import { splitFrontMatter } from '../../clients/front-matter.js';
import { withoutFences } from '../../text/literals.js';
import { markdownIt } from '../../text/markdown.js';
import { shortHash } from '../layout/place.js';

/** A table is compared as text, since the parser drops the cells that a row has too many. */
function withoutPadding(row: string): string {
  const tight = row.split('|').map((cell) => cell.trim());
  return tight.map((cell) => cell.replace(/^(:?)-+(:?)$/, '$1-$2')).join('|');
}

/** The text as it renders, so wrapping, list marks, escapes and the kind of emphasis mark do not count. Code is exact. */
export function meaningOf(text: string): string {
  const { frontMatter, body } = splitFrontMatter(text);
  const prose = withoutFences(body).split('\n');
  const lines = body.split('\n').map((line, at) => (/^\s*\|/.test(prose[at] ?? '') ? withoutPadding(line) : line));
  const MarkdownIt = markdownIt();
  const html = new MarkdownIt('commonmark').disable('reference').render(lines.join('\n'));
  const parts = html
    .split(/(<pre>[\s\S]*?<\/pre>)/)
    .map((part) =>
      part.startsWith('<pre>')
        ? part.replace(/ +$/gm, '')
        : part.replace(/(?:\s|<\/?p>|<\/li>)+/g, ' ').replaceAll('<li> ', '<li>'),
    );
  return [frontMatter.replace(/["'\s]+/g, ' '), ...parts].join('\n');
}

export const keyOf = (text: string): string => shortHash(meaningOf(text));

/** The key in copies of format version 2, which left out most signs. */
export const firstKeyOf = (text: string): string =>
  shortHash(text.replace(/^[ \t>]*(?:\d+[.)]|[-+])(?=\s)|-(?!\w)|[^\p{L}\p{N}<>=!&./+%^-]/gmu, ''));
