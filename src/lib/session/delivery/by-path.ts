import path from 'node:path';
import { fitsGlob } from '../../topics/glob-match.js';
import type { Topic } from './topic.js';

export interface PathMatch {
  glob: string;
  file: string;
}

/** @param files from the project's root, with forward slashes. */
export function matchPaths(
  { folder, rootWithin, paths = [] }: Pick<Topic, 'folder' | 'rootWithin' | 'paths'>,
  files: readonly string[],
): PathMatch | undefined {
  const prefix = folder && `${folder}/`;
  for (const file of files.filter((one) => rootWithin || one.startsWith(prefix))) {
    const within = (rootWithin ? path.posix.join(rootWithin, file) : file.slice(prefix.length)).normalize('NFC');
    if (within.startsWith('../')) continue;
    const glob = paths.findLast((one) => fitsGlob(one.replace(/^!/, '').normalize('NFC'), within));
    if (glob !== undefined && !glob.startsWith('!')) return { glob, file };
  }
  return undefined;
}
