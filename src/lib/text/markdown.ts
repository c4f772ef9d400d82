import type { Token } from 'markdown-it';
import { lazyPackage } from '../base/package.js';
import { type Directive, directivesOf } from './directives.js';
import type { LineRange } from './literals.js';

export { type LineRange, linesIn } from './literals.js';

export interface Block extends LineRange {
  /** `item` is a top-level list item with all that is nested in it. `directive` is a `thrift:` comment. */
  kind: 'paragraph' | 'item' | 'code' | 'table-header' | 'row' | 'comment' | 'directive' | 'rule';
  /** The lines on which an item's nested items start. */
  nestedItems?: number[];
}

/** A heading and the lines up to the next heading of any level. Text before the first heading has level 0. */
export interface Section extends LineRange {
  level: number;
  title: string;
  heading?: LineRange;
  parent?: Section;
  /** Every line that is not blank and not the heading is in exactly one block. */
  blocks: Block[];
  cues: string;
  load?: 'always' | 'on-demand';
  /** A `when`, `paths` or `before` comment says on what occasion it is needed. */
  hasOccasion?: boolean;
}

export interface MarkdownDocument {
  lines: string[];
  frontMatter?: LineRange;
  sections: Section[];
}

type Heading = LineRange & { kind: 'heading'; level: number; title: string };

export const markdownIt = lazyPackage<typeof import('markdown-it').default>('markdown-it');

/** A longer text is taken as one paragraph: the parser needs over a kilobyte of memory for each list item. */
const MAX_PARSED_LINES = 120_000;
const STEERING = ['always', 'on-demand', 'when', 'cues', 'paths', 'before', 'place'];
const LONE_TAG = /^ {0,3}<\/?[A-Za-z][\w:.-]*(?:\s[^<>]*)?>\s*$/;

/** `lines` must use no line ends. Only a block that starts like YAML counts, since `---` is also a rule. */
export function findFrontMatter(lines: readonly string[]): LineRange | undefined {
  if (lines[0]?.trimEnd() !== '---') return undefined;
  const end = lines.findIndex((line, at) => at > 0 && /^(---|\.\.\.)\s*$/.test(line));
  const first = lines.slice(1, end).find((line) => line.trim() !== '' && !line.startsWith('#'));
  const isYaml = first === undefined ? end === 1 : /^\s*["']?[\w.-]+["']?\s*:/.test(first);
  return end > 0 && isYaml ? { from: 1, to: end + 1 } : undefined;
}

function tokenise(lines: readonly string[], frontMatter: LineRange | undefined): Token[] {
  const MarkdownIt = markdownIt();
  const parser = new MarkdownIt('commonmark').enable('table').disable('reference');
  // Any other line that opens with a tag would swallow the headings and lists below it as raw HTML.
  const source = lines.map((line, at) => {
    if (frontMatter && at < frontMatter.to) return '';
    if (LONE_TAG.test(line)) return line.replace(/<.*/, '<!-- -->');
    return line.replace(/^( {0,3})<(?!!--)/, '$1&');
  });
  const tokens: Token[] = [];
  parser.block.parse(source.join('\n'), parser, {}, tokens);
  return tokens;
}

export const isSteering = ({ name }: Directive): boolean => STEERING.includes(name);

function htmlKind(text: string): Block['kind'] {
  if (directivesOf(text).some(isSteering)) return 'directive';
  return /^\s*<!--/.test(text) && /-->\s*$/.test(text) ? 'comment' : 'paragraph';
}

function kindOf(token: Token, text: () => string): Block['kind'] | undefined {
  if (token.type === 'list_item_open') return token.level === 1 ? 'item' : undefined;
  if (token.type === 'tr_open') return token.level === 2 ? 'row' : undefined;
  if (token.level > 0) return undefined;
  if (token.type === 'fence' || token.type === 'code_block') return 'code';
  if (token.type === 'html_block') return htmlKind(text());
  if (token.type === 'hr') return 'rule';
  return token.type === 'paragraph_open' || token.type === 'blockquote_open' ? 'paragraph' : undefined;
}

function* readBlocks(tokens: readonly Token[], lines: readonly string[]): Generator<Block | Heading> {
  let item: Block | undefined;
  for (const [at, token] of tokens.entries()) {
    if (!token.map) continue;
    const from = token.map[0] + 1;
    let to = token.map[1];
    while (to > from && lines[to - 1]?.trim() === '') to--;

    if (token.type === 'heading_open' && token.level === 0) {
      const title = (tokens[at + 1]?.content ?? '').replace(/\s+/g, ' ');
      yield { kind: 'heading', from, to, level: Number(token.tag.slice(1)), title };
    } else if (token.type === 'list_item_open' && token.level === 3 && item && from > item.from && from <= item.to) {
      item.nestedItems ??= [];
      item.nestedItems.push(from);
    } else {
      const kind = kindOf(token, () => lines.slice(from - 1, to).join('\n'));
      if (!kind) continue;
      const isHeader = kind === 'row' && tokens[at - 1]?.type === 'thead_open';
      const block: Block = isHeader ? { kind: 'table-header', from, to: from + 1 } : { kind, from, to };
      item = kind === 'item' ? block : undefined;
      yield block;
    }
  }
}

function applyDirectives(section: Section, text: string): void {
  for (const { name, words } of directivesOf(text).filter(isSteering)) {
    if (name === 'always' || name === 'on-demand') section.load = name;
    else if (name === 'cues') section.cues = `${section.cues} ${words}`.trim();
    else if (name !== 'place') section.hasOccasion = true;
  }
}

/** A heading with no text of its own can only mean its subsections. The document's title never does. */
function inheritLoad(section: Section): void {
  const { parent } = section;
  const isBare = parent?.blocks.every((block) => block.kind === 'directive');
  if (parent?.load && isBare && parent.level > 1) section.load ??= parent.load;
}

/** `text` must have `\n` line ends, as `decodeText` gives. The sections cover every line after the front matter. */
export function parseMarkdown(text: string): MarkdownDocument {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  const frontMatter = findFrontMatter(lines);

  let section: Section = {
    level: 0,
    title: '',
    from: (frontMatter?.to ?? 0) + 1,
    to: lines.length,
    blocks: [],
    cues: '',
  };
  const sections = [section];
  const whole: Block = { kind: 'paragraph', from: section.from, to: section.to };
  for (const block of lines.length > MAX_PARSED_LINES ? [whole] : readBlocks(tokenise(lines, frontMatter), lines)) {
    if (block.kind !== 'heading') {
      section.blocks.push(block);
      if (block.kind === 'directive') applyDirectives(section, lines.slice(block.from - 1, block.to).join('\n'));
      continue;
    }
    const { from, to, level, title } = block;
    section.to = from - 1;
    let parent: Section | undefined = section;
    while (parent && (parent.level >= level || parent.level === 0)) parent = parent.parent;
    section = { level, title, heading: { from, to }, parent, from, to: lines.length, blocks: [], cues: '' };
    sections.push(section);
  }
  sections.forEach(inheritLoad);
  return { lines, frontMatter, sections: sections.filter(({ from, to }) => from <= to) };
}

export function textOf(document: MarkdownDocument, { from, to }: LineRange): string {
  return document.lines.slice(from - 1, to).join('\n');
}

/** The titles from the outermost heading down to this section's own. */
export function headingPath(section: Section): string[] {
  return section.level === 0 ? [] : [...(section.parent ? headingPath(section.parent) : []), section.title];
}

export const isBlank = (line: string | undefined): boolean => line?.trim() === '';
