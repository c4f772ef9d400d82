import path from 'node:path';
import picomatch from 'picomatch';
import { withLiteralRoutes } from '../../topics/routes.js';
import type { Topic } from './topic.js';

export interface PathMatch {
  glob: string;
  file: string;
}

/** As in .gitignore, a folder stands for all that is in it, and `*.sql` for such files at any depth. */
function fits(glob: string, file: string): boolean {
  const pattern = glob.replace(/^\.?\/|\/$/g, '');
  const start = /^[^*?[\]{}()!+@\\]*/.exec(pattern)?.[0] ?? '';
  if (file === pattern || file.startsWith(`${pattern}/`)) return true;
  // Most globs are ruled out by their first letters, without being compiled.
  if (start === pattern || !file.startsWith(start.replace(/\/$/, ''))) return false;
  const anchored = glob.includes('/') || start !== '' ? pattern : `**/${pattern}`;
  const literal = withLiteralRoutes(anchored, (bracket) => `\\${bracket}`);
  return picomatch.isMatch(file, [literal, `${literal}/**/*`], { dot: true, windows: false });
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
    const glob = paths.findLast((one) => fits(one.replace(/^!/, '').normalize('NFC'), within));
    if (glob !== undefined && !glob.startsWith('!')) return { glob, file };
  }
  return undefined;
}
