// Finds the files that a memory names and its project no longer has.
import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readGitFile } from '../../disk/git.js';
import { findBelow } from '../../disk/walk.js';

const EXTENSIONS = `[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|cpp|php|exs?|vue|svelte|sh|ps1|sql|proto|prisma|graphql|tf|s?css|html|mdx?|txt|json|ya?ml|toml|ini|cfg|xml|gradle`;
const FILE = new RegExp(String.raw`[^/.]\.(?:${EXTENSIONS})$`, 'i');
const ANY_FILE_OR_FOLDER = /\/.*(?:[^/]\.[a-z][a-z\d]{0,7}|\/)$/;
const WORD = /[^\s"'()[\],;，。、（）]{3,240}/g;
const RELATIVE_PATH = /^[\p{L}\d_.@][\p{L}\d_.@+/-]*$/u;
/** Another site's or another checkout's file, or a stand-in for any file. */
const ELSEWHERE = /^[\w-]+(?:\.[\w-]+)+\/|^@|\.\.|path\/to/;
/** Node.js and its like. A script's bare name counts only in backticks. */
const PRODUCT = /^[^/]*\.js(?:\/[^/]*\.js)*$/i;
const SAYS_IT_IS_GONE =
  /\b(?:was|were|been|is|are) (?:removed|deleted|gone)\b|no longer exists?|\b(?:never|not|n't) (?:create|add|commit)\b/i;
const NEVER_IN_A_CHECKOUT = ['node_modules', '.git', '.venv', 'venv', 'dist', 'build', 'target', 'coverage'];

function filesNamedIn(text: string): string[] {
  const claims = text.split(/\n|(?<=[.;]) /).filter((sentence) => !SAYS_IT_IS_GONE.test(sentence));
  const names = (claims.join(' ').match(WORD) ?? []).flatMap((word) => {
    const name = word
      .replaceAll('\\', '/')
      .replace(/^(?:`|\*\*)+|[`*.:!?]{1,6}$/g, '')
      .replace(/(?::\d+(?:[:-]\d+)?|#[\w-]+)$/, '')
      .replace(/^\.\//, '');
    const isFile = FILE.test(name) || ANY_FILE_OR_FOLDER.test(name);
    const isProduct = PRODUCT.test(name) && !word.startsWith('`');
    return isFile && !isProduct && RELATIVE_PATH.test(name) && !ELSEWHERE.test(name) ? name : [];
  });
  return [...new Set(names)];
}

/** Every path below `root`, by its last part, in lower case. A space counts as a slash, since it ends a word too. */
function pathsByName(root: string): Map<string, string[]> {
  const skipped = NEVER_IN_A_CHECKOUT.map((name) => `**/${name}/**`);
  const byName = new Map<string, string[]>();
  for (const found of findBelow(root, '**', { onlyFiles: false, ignore: skipped })) {
    const file = `/${found.toLowerCase().replaceAll(' ', '/')}`;
    const name = path.posix.basename(file);
    if (!byName.get(name)?.push(file)) byName.set(name, [file]);
  }
  return byName;
}

/** By the `.gitignore` of any folder on the way to it. */
function ignoredUnder(root: string): (name: string) => boolean {
  const lists = new Map<string, Ignore>();
  const listOf = (folder: string): Ignore => {
    const patterns = (): string[] => [...NEVER_IN_A_CHECKOUT, readGitFile(path.join(root, folder), '.gitignore') ?? ''];
    if (!lists.has(folder)) lists.set(folder, ignore({ allowRelativePaths: true }).add(patterns().join('\n')));
    return lists.get(folder) as Ignore;
  };
  return (name) =>
    [...name.matchAll(/(?<=^|\/)./g)].some(({ index }) => listOf(name.slice(0, index)).ignores(name.slice(index)));
}

/** What git ignores may be absent from any checkout, and people shorten `src/api/users.ts` to `users.ts`. */
export function missingFilesUnder(root: string): (text: string) => string[] {
  const isIgnored = ignoredUnder(root);
  let tree: Map<string, string[]> | undefined;
  const isMissing = (name: string): boolean => {
    if (fs.existsSync(path.join(root, name)) || isIgnored(name)) return false;
    tree ??= pathsByName(root);
    const tail = `/${name.toLowerCase().replace(/\/$/, '')}`;
    return !tree.get(path.posix.basename(tail))?.some((file) => file.endsWith(tail));
  };
  return (text) => filesNamedIn(text).filter(isMissing);
}
