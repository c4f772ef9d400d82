import path from 'node:path';
import picomatch from 'picomatch';
import { mayFit, patternsOf, withLiteralRoutes } from '../../topics/globs.js';
import type { Topic } from './topic.js';

export interface PathMatch {
  glob: string;
  file: string;
}

const PLAIN_FOLDERS = /^[\w.-][\w./-]*(?=\/)/;

function fits(glob: string, file: string): boolean {
  // Most globs are settled without being compiled. The tool hook's gate asks the same first question.
  if (!mayFit(glob, file)) return false;
  const name = glob.replace(/^\.?\/|\/(\*\*)?$/g, '');
  if (file === name || file.startsWith(`${name}/`)) return true;
  const patterns = Object.values(patternsOf(withLiteralRoutes(glob, (bracket) => `\\${bracket}`)));
  const possible = patterns.filter((pattern) => file.startsWith(PLAIN_FOLDERS.exec(pattern)?.[0] ?? ''));
  return name !== '' && picomatch.isMatch(file, possible, { dot: true, posix: true, windows: false });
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
