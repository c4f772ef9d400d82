// Keeps links leading where they led when their line moves, and when it comes back.
import { parseMarkdown, type Section } from '../../text/markdown.js';
import type { Outline } from '../structure/outline.js';
import { findSpans } from '../structure/spans.js';
import { anchorsOf, changeLinks, decodeFragment, destinationOf, escapePath, linkTo, rebase } from './links.js';

/** Where a `#fragment` of the whole file leads now: a path from the project's root, and the fragment there. */
export type HeadingFinder = (fragment: string) => { file: string; fragment: string } | undefined;

/** @param headingsByFile the sections whose headings each file holds, in order, the core first. */
export function headingFinder(
  outline: Outline,
  headingsByFile: ReadonlyMap<string, readonly Section[]>,
): HeadingFinder {
  const fragmentsOf = (sections: readonly Section[]): [string, Section][] =>
    anchorsOf(sections.map(({ title }) => title)).map((fragment, at) => [fragment, sections[at] as Section]);
  const sectionAt = new Map(fragmentsOf(outline.sections.filter(({ heading }) => heading)));
  const homes = new Map<Section, { file: string; fragment: string }>();
  for (const [file, sections] of headingsByFile) {
    for (const [fragment, section] of fragmentsOf(sections))
      if (!homes.has(section)) homes.set(section, { file, fragment });
  }
  return (written) => {
    const section = sectionAt.get(decodeFragment(written));
    const home = section && homes.get(section);
    return home?.fragment === decodeFragment(written) ? { file: home.file, fragment: written } : home;
  };
}

/** A leading `./` is kept, so that the link comes back as it was spelled. */
const respell = (link: string, from: string, to: string): string =>
  (link.startsWith('./') ? './' : '') + rebase(link, from, to);

/** A line of `source`, as it must read in `file`. */
export function linksMovedTo(file: string, line: string, source: string, findHeading: HeadingFinder): string {
  return changeLinks(line, (link, fragment) => {
    if (link !== '') return (file === source ? link : respell(link, source, file)) + fragment;
    const home = findHeading(fragment) ?? { file: source, fragment };
    return (home.file === file ? '' : linkTo(escapePath(home.file), escapePath(file))) + home.fragment;
  });
}

/** A whole text of `from`, as it must read in `to`. */
export function linksRebased(text: string, from: string, to: string): string {
  const document = parseMarkdown(text);
  const { codeLines } = findSpans(document);
  const change = (link: string, fragment: string): string => (link && rebase(link, from, to)) + fragment;
  return document.lines.map((line, at) => (codeLines.has(at + 1) ? line : changeLinks(line, change))).join('\n');
}

/** The reverse of `linksMovedTo`, for a line of `file` that may have been written or edited there. */
export function linksMovedBack(file: string, line: string, source: string, topics: ReadonlySet<string>): string {
  return changeLinks(line, (link, fragment) => {
    const destination = destinationOf(link, file);
    const isOwn = topics.has(destination) || (file !== source && destination === escapePath(source));
    if (link !== '' && fragment !== '' && isOwn) return fragment;
    // A link that does not climb out of the topics' folder was written as if the topic were in the file.
    return (file !== source && /^(\.\/)?\.\.\//.test(link) ? respell(link, file, source) : link) + fragment;
  });
}
