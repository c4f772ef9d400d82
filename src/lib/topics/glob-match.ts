// Apart from globs.ts, which the tool hook's gate loads, and which must stay free of the matcher.
import picomatch from 'picomatch';
import { mayFit, patternsOf, withLiteralRoutes } from './globs.js';

const PLAIN_FOLDERS = /^[\w.-][\w./-]*(?=\/)/;

/** @param file from the glob's folder, with forward slashes. */
export function fitsGlob(glob: string, file: string): boolean {
  // Most globs are settled without being compiled. The tool hook's gate asks the same first question.
  if (!mayFit(glob, file)) return false;
  const name = glob.replace(/^\.?\/|\/(\*\*)?$/g, '');
  if (file === name || file.startsWith(`${name}/`)) return true;
  const patterns = Object.values(patternsOf(withLiteralRoutes(glob, (bracket) => `\\${bracket}`)));
  const possible = patterns.filter((pattern) => file.startsWith(PLAIN_FOLDERS.exec(pattern)?.[0] ?? ''));
  return name !== '' && picomatch.isMatch(file, possible, { dot: true, posix: true, windows: false });
}
