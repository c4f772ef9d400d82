import path from 'node:path';
import type { Site } from '../clients/client.js';
import { instructionNames } from '../clients/registry.js';
import { foldersDownTo } from '../disk/paths.js';
import { isGeneratorSource } from '../topics/generators.js';

/**
 * Whether a file with the name of an instruction file is only kept in its folder, and is not meant for work there:
 * a part of a skill, a generator's source, or what a link above it leads to.
 */
export function isOnlyStored({ disk, gitRoot, cwd }: Site, file: string): boolean {
  const root = gitRoot ?? cwd;
  if (isGeneratorSource(path.relative(root, file))) return true;
  const folders = foldersDownTo(root, path.dirname(file));
  if (folders.slice(1).some((folder) => disk.isFile(`${folder}${path.sep}SKILL.md`))) return true;
  const names = instructionNames('entryFiles').filter((name) => !name.includes('/'));
  const isLinked = (folder: string): boolean =>
    names.some((name) => disk.read(`${folder}${path.sep}${name}`)?.realPath === file);
  return folders.slice(0, -1).some(isLinked);
}
