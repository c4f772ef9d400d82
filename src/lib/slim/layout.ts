import { type LineRange, type MarkdownDocument, parseMarkdown, type Section, textOf } from '../text/markdown.js';
import {
  anchorsOf,
  changeLinks,
  codeLines,
  definedLabels,
  escapePath,
  isLinkDefinitions,
  linkTo,
  rebase,
} from './links.js';
import { lineageOf, type Passage, titleOf } from './passages.js';

/** A line that is not blank, and the number it had in the whole file. */
export interface PlacedLine {
  origin: number;
  text: string;
}

/** The core, without its index, or a topic. */
export interface Part {
  path: string;
  placed: PlacedLine[];
  /** With the blank lines between them. */
  lines: string[];
}

export const isBlank = (line: string | undefined): boolean => line?.trim() === '';

/** Which lines go in which file. Headings, lead-ins and link definitions may go in several. */
class Allotment {
  readonly byPath = new Map<string, Set<number>>();
  private readonly allotted = new Set<number>();

  put(file: string, range: LineRange | undefined): void {
    const numbers = this.byPath.get(file) ?? new Set();
    this.byPath.set(file, numbers);
    if (!range) return;
    for (let line = range.from; line <= range.to; line++) for (const set of [numbers, this.allotted]) set.add(line);
  }

  has(line: number): boolean {
    return this.allotted.has(line);
  }

  filesWith(line: number): string[] {
    return [...this.byPath].filter(([, numbers]) => numbers.has(line)).map(([file]) => file);
  }
}

function allotDirectives(document: MarkdownDocument, allotment: Allotment, source: string): void {
  for (const section of document.sections) {
    const homes = section.heading ? allotment.filesWith(section.heading.from) : [];
    const topic = homes.find((file) => file !== source);
    for (const block of section.blocks.filter(({ kind }) => kind === 'directive')) {
      const isForCore = /thrift:always/i.test(textOf(document, block)) && homes.includes(source);
      allotment.put(isForCore ? source : (topic ?? source), block);
    }
  }
}

function allotDefinitions(document: MarkdownDocument, allotment: Allotment): void {
  const definitions = document.sections
    .flatMap(({ blocks }) => blocks)
    .filter((block) => block.kind === 'paragraph' && isLinkDefinitions(textOf(document, block)));
  if (definitions.length === 0) return;
  for (const [file, numbers] of allotment.byPath) {
    const text = [...numbers].map((line) => document.lines[line - 1]?.toLowerCase()).join('\n');
    for (const block of definitions) {
      if (definedLabels(textOf(document, block)).some((label) => text.includes(label))) allotment.put(file, block);
    }
  }
}

export interface Destinations {
  source: string;
  passages: readonly Passage[];
  /** A passage that is not here stays in the core. */
  topics: ReadonlyMap<Passage, string>;
  /** Headings and lead-ins that the core must keep even if all the text under them moves. */
  pinned: readonly Section[];
  pinnedLeadIns: readonly LineRange[];
}

function allot(
  document: MarkdownDocument,
  { source, passages, topics, pinned, pinnedLeadIns }: Destinations,
): Allotment {
  const allotment = new Allotment();
  const title = titleOf(document);
  const putHeadings = (file: string, section: Section): void => {
    for (const one of lineageOf(section)) if (one !== title || one === section) allotment.put(file, one.heading);
  };
  allotment.put(source, title?.heading);
  for (const section of pinned) putHeadings(source, section);
  for (const leadIn of pinnedLeadIns) allotment.put(source, leadIn);
  for (const passage of passages) {
    const file = topics.get(passage) ?? source;
    putHeadings(file, passage.section);
    for (const block of [passage.leadIn, ...passage.blocks]) allotment.put(file, block);
  }
  for (const section of document.sections) {
    if (section.heading && !allotment.has(section.heading.from)) putHeadings(source, section);
  }
  allotDirectives(document, allotment, source);
  allotDefinitions(document, allotment);
  for (let line = 1; line <= document.lines.length; line++) {
    if (!allotment.has(line)) allotment.put(source, { from: line, to: line });
  }
  return allotment;
}

function decodeFragment(fragment: string): string {
  try {
    return decodeURIComponent(fragment).toLowerCase();
  } catch {
    return fragment;
  }
}

/** Returns a function that keeps a line's links leading where they led, now that it stands in `file`. */
function linkKeeper(
  document: MarkdownDocument,
  allotment: Allotment,
  source: string,
): (file: string, line: number) => string {
  const headed = document.sections.filter(({ heading }) => heading);
  const anchors = anchorsOf(headed.map(({ title }) => title));
  const sectionAt = new Map(anchors.map((anchor, at) => [anchor, headed[at]]));
  const code = codeLines(document);

  const follow = (fragment: string, file: string): string => {
    const section = sectionAt.get(decodeFragment(fragment));
    if (!section) return file === source ? fragment : linkTo(escapePath(source), file) + fragment;
    // A section that is split has its heading twice, and the topic holds the part that is not loaded already.
    const homes = allotment.filesWith(section.from);
    const home = homes.includes(file) ? file : (homes.find((one) => one !== source) ?? source);
    const neighbours = headed.filter(({ from }) => from <= section.from && allotment.byPath.get(home)?.has(from));
    const anchor = anchorsOf(neighbours.map(({ title }) => title)).at(-1);
    const target = anchor === decodeFragment(fragment) ? fragment : anchor;
    return (home === file ? '' : linkTo(escapePath(home), escapePath(file))) + target;
  };

  return (file, line) => {
    const text = document.lines[line - 1] ?? '';
    if (code.has(line) || line <= (document.frontMatter?.to ?? 0)) return text;
    return changeLinks(text, (link, fragment) => {
      const isSelf = link === '' || rebase(link, source, source) === linkTo(escapePath(source), escapePath(source));
      if (isSelf && (link === '' || sectionAt.has(decodeFragment(fragment)))) return follow(fragment, file);
      return (file === source ? link : rebase(link, source, file)) + fragment;
    });
  };
}

/** Lines that were neighbours keep the blank lines between them. Others get one, unless they are items of a tight list. */
function spaceOut(document: MarkdownDocument, placed: readonly PlacedLine[], itemEnds: ReadonlySet<number>): string[] {
  const lines: string[] = [];
  let previous = 0;
  for (const { origin, text } of placed) {
    let start = origin - 1;
    while (start > previous && isBlank(document.lines[start - 1])) start--;
    if (start === previous) for (let at = start; at < origin - 1; at++) lines.push(document.lines[at] ?? '');
    else if (previous > 0 && !(itemEnds.has(previous) && itemEnds.has(origin - 1) && /^\s*[-*+\d]/.test(text)))
      lines.push('');
    lines.push(text);
    previous = origin;
  }
  return lines;
}

/** The core first, then each topic in the order of its text. */
export function layOut(document: MarkdownDocument, destinations: Destinations): Part[] {
  const allotment = allot(document, destinations);
  const keepLinks = linkKeeper(document, allotment, destinations.source);
  const items = document.sections.flatMap(({ blocks }) => blocks).filter(({ kind }) => kind === 'item');
  const itemEnds = new Set(items.map(({ to }) => to));
  return [...allotment.byPath].map(([file, numbers]) => {
    const origins = [...numbers].filter((line) => !isBlank(document.lines[line - 1])).sort((one, other) => one - other);
    const placed = origins.map((origin) => ({ origin, text: keepLinks(file, origin) }));
    return { path: file, placed, lines: spaceOut(document, placed, itemEnds) };
  });
}

/** The index goes last, unless a fence or comment that is never closed would swallow it there. */
export function withIndex(core: readonly string[], index: readonly string[]): string[] {
  if (index.length === 0 || core.length === 0) return [...core, ...index];
  const atEnd = [...core, '', ...index];
  const last = parseMarkdown(atEnd.join('\n')).sections.at(-1);
  if (last?.from === core.length + 2) return atEnd;
  const cut = (last?.heading?.from ?? last?.blocks.at(-1)?.from ?? 1) - 1;
  return [...core.slice(0, cut), ...index, '', ...core.slice(cut)];
}
