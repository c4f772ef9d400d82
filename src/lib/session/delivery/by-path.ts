import picomatch from 'picomatch';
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
  // Routers name folders `(shop)`, which picomatch would take as a group.
  const literal = anchored.replace(/(?<=^|\/)\(([\w.-]+)\)/g, '\\($1\\)');
  return picomatch.isMatch(file, [literal, `${literal}/**/*`], { dot: true, windows: false });
}

/** @param files from the project's root, with forward slashes. */
export function matchPaths({ folder, paths = [] }: Topic, files: readonly string[]): PathMatch | undefined {
  const prefix = folder && `${folder}/`;
  for (const file of files.filter((one) => one.startsWith(prefix))) {
    const within = file.slice(prefix.length).normalize('NFC');
    const glob = paths.findLast((one) => fits(one.replace(/^!/, '').normalize('NFC'), within));
    if (glob !== undefined && !glob.startsWith('!')) return { glob, file };
  }
  return undefined;
}
