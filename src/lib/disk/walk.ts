import type { Options } from 'fast-glob';
import { lazyPackage } from '../base/package.js';

const fastGlob = lazyPackage<typeof import('fast-glob')>('fast-glob');

const DEFAULTS = { dot: true, suppressErrors: true, ignore: ['**/node_modules/**', '**/.git/**'] };

/** The paths from `root` that match, sorted. It enters no linked folder, and by default no dependencies or `.git`. */
export function findBelow(root: string, patterns: string | string[], options: Options = {}): string[] {
  return fastGlob()
    .sync(patterns, { ...DEFAULTS, ...options, cwd: root, followSymbolicLinks: false })
    .sort();
}
