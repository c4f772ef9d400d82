// Links from the repository's other Markdown files to headings that leave a file.
import path from 'node:path';
import { realPath } from '../disk/files.js';
import { isTopic } from '../topics/reach.js';
import { textOrNothing } from '../topics/slimmed.js';
import { changeLinks, decodePath, escapePath, linkTo } from './layout/links.js';
import type { HeadingFinder } from './layout/relink.js';
import type { Project } from './project.js';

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

export function findIncomingLinks(project: Project, source: string): IncomingLink[] {
  const target = path.join(project.root, source);
  const links: IncomingLink[] = [];
  for (const file of project.find(['**/*.{md,mdx,mdc,markdown}']).filter((one) => one !== source && !isTopic(one))) {
    const lines = textOrNothing(path.join(project.root, file), project.root)?.split('\n') ?? [];
    for (const [at, text] of lines.entries()) {
      const note = (link: string, fragment: string): string => {
        const linked = path.join(project.root, link.startsWith('/') ? '' : path.dirname(file), decodePath(link));
        if (link !== '' && fragment !== '' && realPath(linked) === target)
          links.push({ file, line: at + 1, link: link + fragment });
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
