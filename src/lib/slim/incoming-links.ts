// Links from the repository's other Markdown files to headings that leave a file.
import path from 'node:path';
import { realPath } from '../disk/files.js';
import { portablePath } from '../disk/paths.js';
import { isTopic } from '../topics/reach.js';
import { textOrNothing } from '../topics/slimmed.js';
import { changeLinks, decodePath, escapePath, linkTo } from './layout/links.js';
import type { HeadingFinder } from './layout/relink.js';

/** A link to a heading of the slimmed file. */
export interface IncomingLink {
  /** From the project's root. */
  file: string;
  line: number;
  link: string;
}

export interface BrokenLink extends IncomingLink {
  /** What it must say once the plan is carried out. */
  replacement: string;
}

/** By the file that they lead to. All names are from the root. */
export function findIncomingLinks(root: string, names: readonly string[]): Map<string, IncomingLink[]> {
  const links = new Map<string, IncomingLink[]>();
  for (const file of names.filter((name) => /\.(md|mdx|mdc|markdown)$/.test(name) && !isTopic(name))) {
    const lines = textOrNothing(path.join(root, file), root)?.split('\n') ?? [];
    for (const [at, text] of lines.entries()) {
      const note = (link: string, fragment: string): string => {
        if (link === '' || fragment === '') return '';
        const linked = path.join(root, link.startsWith('/') ? '' : path.dirname(file), decodePath(link));
        const target = portablePath(root, realPath(linked));
        links.set(target, [...(links.get(target) ?? []), { file, line: at + 1, link: link + fragment }]);
        return '';
      };
      if (text.includes('#')) changeLinks(text, note, { fromRoot: true });
    }
  }
  return links;
}

export function brokenAmong(links: readonly IncomingLink[], source: string, findHeading: HeadingFinder): BrokenLink[] {
  return links.flatMap((incoming) => {
    const home = findHeading(incoming.link.slice(incoming.link.indexOf('#')));
    if (!home || home.file === source) return [];
    return { ...incoming, replacement: linkTo(escapePath(home.file), escapePath(incoming.file)) + home.fragment };
  });
}
