// Proposes a topic's `paths` from the files and folders that its text names.

import path from 'node:path';
import { withoutFences } from '../../text/literals.js';

/** What stands at a path from the folder that the file serves. */
export type PathLookup = (relative: string) => 'file' | 'folder' | undefined;

/** A text that names more is a map of the repository, and about none of them. */
const MAX_PATHS = 6;
const MAX_LOOKUPS = 200;
const WORD = /[\p{L}\p{N}_.@/*-]+/gu;
/** Most tasks touch these, and a page that a text points to is more reading, not its subject. */
const TOO_COMMON = /^(\.|src|source|lib|app|apps|packages|crates|pkg|internal|node_modules|\.git)$|\.(md|mdx|txt)$/i;

/** `db/migrate/*.rb` counts if `db/migrate` exists. A bare word, such as "tests", is only a word. */
function globFor(word: string, lookUp: PathLookup): string | undefined {
  const written = word.replace(/\.+$/, '').replace(/^\.?\/|^\*\*(?!\/)|(?<!\/)\*\*$/g, '');
  const fixed = path.posix.normalize(written.replace(/[^/]*\*.*/, '') || '.').replace(/\/$/, '');
  const kind = TOO_COMMON.test(fixed) || /^(\/|\.\.|$)/.test(fixed) ? undefined : lookUp(fixed);
  if (kind === 'folder') return written.includes('*') ? written : `${fixed}/**`;
  return kind && fixed;
}

export function proposePaths(text: string, lookUp: PathLookup): string[] | undefined {
  const prose = withoutFences(text).replace(/https?:\/\/\S+/g, '');
  const words = [...new Set(prose.match(WORD))].filter((word) => /\/|\.\p{L}/u.test(word)).slice(0, MAX_LOOKUPS);
  const globs = [...new Set(words.flatMap((word) => globFor(word, lookUp) ?? []))];
  const isCovered = (glob: string): boolean =>
    globs.some((other) => other !== glob && other.endsWith('/**') && glob.startsWith(other.slice(0, -2)));
  const widest = globs.filter((glob) => !isCovered(glob));
  return widest.length > 0 && globs.length <= MAX_PATHS ? widest : undefined;
}
