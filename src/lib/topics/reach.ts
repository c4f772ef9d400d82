// A topic counts only where the file that it came from would have been loaded, and only while that file lists it.
import path from 'node:path';
import { superprojectsOf } from '../disk/git.js';
import { foldersDownTo, isInside } from '../disk/paths.js';
import { isFirstVersion, readRecords, SLIM_FOLDERS } from './record.js';
import { readSlimmed, recordedFiles, type SlimmedFile, textOrNothing, unlessUnreadable } from './slimmed.js';
import { readTopicFile } from './topic-file.js';

export interface Reach {
  root: string;
  cwd: string;
  /** Real paths of the instruction files that are known to apply there. */
  instructionFiles: readonly string[];
}

/** Such a file is loaded for tasks in its own folder. Any other is there because one of them imports it. */
const FOLDER_FILE = /^[A-Z]+(\.local|\.override)?\.md$/;

/** By its path alone. */
export const isTopic = (file: string): boolean => /(^|[\\/])\.thrift[\\/](local[\\/])?topics[\\/]/.test(file);

export function slimmedInReach({ root, cwd, instructionFiles }: Reach): SlimmedFile[] {
  // A client that is started in a submodule loads the superproject's files too.
  const top = superprojectsOf(root).at(-1) ?? root;
  const files = new Set([
    ...instructionFiles,
    ...foldersDownTo(top, isInside(root, cwd) ? cwd : root).flatMap(recordedFiles),
  ]);
  // Format version 1 keeps every package's topics at the root.
  const applies = ({ file, index }: SlimmedFile): boolean =>
    index.formatVersion === 2 ||
    instructionFiles.includes(file) ||
    !FOLDER_FILE.test(path.basename(file)) ||
    isInside(path.dirname(file).replace(/[\\/]\.[^\\/]+$/, ''), cwd);
  return [...files].flatMap((file) => readSlimmed(file, root) ?? []).filter(applies);
}

function firstVersionTopics(root: string): string[] {
  return Object.values(SLIM_FOLDERS)
    .flatMap((slimFolder) => unlessUnreadable(() => readRecords(root, slimFolder)) ?? [])
    .filter(isFirstVersion)
    .flatMap(({ topics }) => topics.map((topic) => path.join(root, topic.path)));
}

/** Of these files in topics' folders, those that slim wrote and no file in reach lists. Others are the team's notes. */
export function topicsOutOfReach(files: readonly string[], reach: Reach): Set<string> {
  if (files.length === 0) return new Set();
  const listed = new Set(slimmedInReach(reach).flatMap(({ topics }) => topics.map(({ file }) => file)));
  const unlisted = files.filter((file) => !listed.has(file));
  const recorded = (unlisted.length > 0 ? [reach.root, ...superprojectsOf(reach.root)] : []).flatMap(
    firstVersionTopics,
  );
  return new Set(
    unlisted.filter((file) => recorded.includes(file) || readTopicFile(textOrNothing(file) ?? '').hasPlace),
  );
}
