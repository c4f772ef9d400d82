import path from 'node:path';
import type { Site } from '../clients/client.js';
import { instructionNames } from '../clients/registry.js';
import { foldersDownTo } from '../disk/paths.js';
import { isGeneratorSource } from '../topics/generators.js';

const LINK_NAMES = instructionNames('entryFiles');
/** How many folders above its target a link is looked for. */
const MAX_LINK_DEPTH = 4;

/**
 * Whether a file with the name of an instruction file is only kept in its folder, and is not meant for work there:
 * a part of a skill, a generator's source, or what a link above it leads to.
 */
export function isOnlyStored({ disk, gitRoot, cwd }: Site, file: string): boolean {
  const root = gitRoot ?? cwd;
  if (isGeneratorSource(path.relative(root, file))) return true;
  const folders = foldersDownTo(root, path.dirname(file));
  const isSkill = (folder: string): boolean => disk.pathsIn(folder, ['SKILL.md']).some((skill) => disk.isFile(skill));
  const linksToIt = (folder: string): boolean =>
    disk.pathsIn(folder, LINK_NAMES).some((link) => disk.read(link)?.realPath === file);
  return folders.slice(1).some(isSkill) || folders.slice(-1 - MAX_LINK_DEPTH, -1).some(linksToIt);
}
