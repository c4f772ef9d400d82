// An instruction file as a tree of sections.
import { grouped } from '../../base/values.js';
import { DEFAULT_CLIENT } from '../../clients/registry.js';
import { type LineRange, type MarkdownDocument, parseMarkdown, type Section, textOf } from '../../text/markdown.js';
import { findSpans, type Spans } from './spans.js';

export interface Outline extends MarkdownDocument {
  /** The one heading that stands over the whole file, if there is such a heading. It names no subject. */
  title?: Section;
  /** By line number. Front matter is in no section. */
  sectionAt: (Section | undefined)[];
  /** The titles that more than one section has. */
  repeatedTitles: ReadonlySet<string>;
  spans: Spans;
  /** The headings and blocks that hold an `@` import, which only works in a file that the client loads. */
  imports: LineRange[];
  /** A section with all the sections below it. */
  extentOf: (section: Section) => LineRange;
}

/** The section and those around it, outermost first. */
export function lineageOf(section: Section): Section[] {
  return section.parent ? [...lineageOf(section.parent), section] : [section];
}

/** The headings that say what a section is about, outermost first. */
export function subjectsOf({ title }: Outline, section: Section | undefined): Section[] {
  return section ? lineageOf(section).filter((one) => one.level > 0 && one !== title) : [];
}

const WRITTEN_LIKE_PATH = /[/\\]|\.[a-z]+$/i;
/** `@scope/package`, which prose mentions far more often than a file without an extension. */
const PACKAGE_NAME = /^[\w-]+\/[\w*-]+$/;

function findImports(document: MarkdownDocument, exists: (name: string) => boolean): LineRange[] {
  const isImport = (name: string): boolean =>
    (WRITTEN_LIKE_PATH.test(name) && !PACKAGE_NAME.test(name) && !name.includes('`')) || exists(name);
  return document.sections
    .flatMap(({ heading, blocks }): LineRange[] => [...(heading ? [heading] : []), ...blocks])
    .filter((range) => DEFAULT_CLIENT.instructions.importsOf?.(`\n${textOf(document, range)}`, isImport).length);
}

/** A heading in another tool's block ends with the block, whatever its level. */
function freeFromToolBlocks(sections: readonly Section[], spans: Spans, title: Section | undefined): void {
  const blocks = [...spans.toolBlocks, ...spans.toolElements];
  const endsBefore = (parent: Section, section: Section): boolean =>
    parent !== title && blocks.some(({ from, to }) => from < parent.from && parent.from < to && to < section.from);
  for (const section of blocks.length > 0 ? sections : []) {
    while (section.parent && endsBefore(section.parent, section)) section.parent = section.parent.parent;
  }
}

/** @param importExists whether `@name` names a file. One that is written like a path counts in any case. */
export function readOutline(text: string, importExists: (name: string) => boolean = () => false): Outline {
  const document = parseMarkdown(text);
  const [first, ...others] = document.sections.filter(({ level }) => level > 0);
  const title = first && (first.level === 1 || others.every(({ level }) => level > first.level)) ? first : undefined;
  const spans = findSpans(document);
  freeFromToolBlocks(document.sections, spans, title);
  const sectionAt = new Array<Section | undefined>(document.lines.length + 1).fill(undefined);
  const ends = new Map<Section, number>();
  for (const section of document.sections) {
    sectionAt.fill(section, section.from, section.to + 1);
    for (const one of lineageOf(section)) ends.set(one, section.to);
  }
  const extentOf = (section: Section): LineRange => ({ from: section.from, to: ends.get(section) ?? section.to });
  return {
    ...document,
    title,
    sectionAt,
    repeatedTitles: new Set(
      [...grouped(document.sections, (one) => one.title)].flatMap(([text, all]) => (all.length > 1 ? text : [])),
    ),
    spans,
    imports: findImports(document, importExists),
    extentOf,
  };
}
