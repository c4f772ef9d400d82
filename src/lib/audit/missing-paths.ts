import fs from 'node:fs';
import path from 'node:path';
import type { Site } from '../clients/client.js';
import type { SourceFile } from '../clients/disk.js';
import { isInside } from '../disk/paths.js';
import { hasExtension, type Mention, pathMentions } from './mentions.js';
import { ownerOf, type Tree } from './tree.js';

export interface MissingPath extends Mention {
  source: SourceFile;
}

/** Folders that make a word with a slash a path, even if the folder itself is gone. */
const USUAL_FOLDER = /^(?:\.{1,2}|src|lib|app|apps|docs?|tests?|scripts|packages|config|tools|internal|cmd)\//;

const stemOf = (name: string): string => name.replace(/(?<=.)\.[^.]*$/, '');

function isMissing(site: Site, tree: Tree, { source, path: name, form }: MissingPath): boolean {
  const root = site.gitRoot ?? site.cwd;
  const bases = [...new Set([path.dirname(source.realPath), ownerOf(source.path), root])];
  const places = bases.map((base) => path.resolve(base, name)).filter((file) => isInside(root, file));
  if (places.length === 0 || places.some((file) => fs.existsSync(file) || tree.isIgnored(file))) return false;
  if (form === 'link') return true;

  // `./x` in a command or an import statement starts from a folder that we cannot know.
  if (form !== 'import' && /^\.\.\/|^\.\/[^/]*$/.test(name)) return false;
  const [first = ''] = name.replace(/^\.\//, '').split('/');
  const startsInProject = bases.some((base) => fs.existsSync(path.join(base, first)));
  if (startsInProject || (form === 'import' && /\.(md|txt)$/.test(name))) return true;
  return USUAL_FOLDER.test(name) && (hasExtension(name) || name.endsWith('/'));
}

/** Authors shorten `src/api/users.ts` to `api/users`, so a path that ends some real one is not missing. */
function withoutShortened(tree: Tree, suspects: readonly MissingPath[]): MissingPath[] {
  const tailOf = (suspect: MissingPath): string => path.join(path.sep, suspect.path).replace(/[\\/]$/, '');
  const realByName = new Map(suspects.map((suspect) => [path.basename(suspect.path), [] as string[]]));
  if (realByName.size === 0) return [];
  for (const [folder, entries] of tree.listings) {
    for (const { name } of entries) {
      realByName.get(name)?.push(path.join(folder, name));
      const stem = stemOf(name);
      realByName.get(stem)?.push(path.join(folder, stem));
    }
  }
  return suspects.filter((suspect) => {
    if (suspect.form === 'link' || suspect.form === 'import') return true;
    const tail = tailOf(suspect);
    return !realByName.get(path.basename(suspect.path))?.some((real) => real.endsWith(tail));
  });
}

/** The paths that the project's own files refer to and that do not exist, each once a file. */
export function findMissingPaths(site: Site, tree: Tree, sources: readonly SourceFile[]): MissingPath[] {
  const suspects = sources
    .filter(({ realPath }) => isInside(site.gitRoot ?? site.cwd, realPath))
    .flatMap((source) => {
      const firstMentions = new Map(
        pathMentions(source.text)
          .reverse()
          .map((mention) => [mention.path, mention]),
      );
      return [...firstMentions.values()].sort((a, b) => a.line - b.line).map((mention) => ({ ...mention, source }));
    })
    // The walk covers only the working folder, so above it a shortened path could not be told from a missing one.
    .filter(({ source, form }) => isInside(site.cwd, source.realPath) || form === 'link' || form === 'import')
    .filter((mention) => isMissing(site, tree, mention));
  return withoutShortened(tree, suspects);
}
