// Which files are slimmed right now, and which topics their indexes list. Cheap enough for a hook, and never throws.
import path from 'node:path';
import { ThriftError } from '../base/errors.js';
import { readTextFile } from '../disk/files.js';
import { superprojectsOf } from '../disk/git.js';
import { guarded } from '../disk/guard.js';
import { isInside } from '../disk/paths.js';
import { readRecords, SLIM_FOLDERS, topicsFolder } from './record.js';
import { findIndex, type TopicIndex } from './topic-index.js';

export interface ListedTopic {
  /** Absolute. */
  file: string;
  /** What its line in the index says. */
  label: string;
}

export interface SlimmedFile {
  /** Absolute. It is the real file, never a link to it. */
  file: string;
  /** The folder that holds its `.thrift`. A topic's `paths` start there. */
  folder: string;
  lines: string[];
  index: TopicIndex;
  topics: ListedTopic[];
}

export function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ThriftError) return undefined;
    throw error;
  }
}

const holderOf = (file: string): string => /^(.*)[\\/]\.thrift[\\/]/s.exec(file)?.[1] ?? path.dirname(file);

/** A repository's file, unless it leads out. `root` may be left out for a topic. */
export function textOrNothing(file: string, root = holderOf(file)): string | undefined {
  return unlessUnreadable(() => readTextFile(guarded(root, file)))?.text;
}

function rootAround(file: string, projectRoot: string): string {
  const outer = isInside(projectRoot, file) ? [] : superprojectsOf(projectRoot);
  return outer.find((top) => isInside(top, file)) ?? projectRoot;
}

/** Undefined unless the file has an index of topics inside the project, or inside a superproject that holds the file. */
export function readSlimmed(file: string, root: string): SlimmedFile | undefined {
  return slimmedFrom(textOrNothing(file, rootAround(file, root)) ?? '', file, root);
}

/** The same for a text that was read elsewhere. */
export function slimmedFrom(text: string, file: string, projectRoot: string): SlimmedFile | undefined {
  if (!text.includes('/topics')) return undefined;
  const lines = text.split('\n');
  const index = findIndex(lines);
  if (!index) return undefined;
  const root = rootAround(file, projectRoot);
  const folder = index.formatVersion === 1 ? root : path.join(file, '../'.repeat(index.climbs), '..');
  const topics = index.entries.map((entry) => ({
    file: path.join(folder, topicsFolder(index.slimFolder), entry.file),
    label: entry.label,
  }));
  return isInside(root, folder) ? { file, folder, lines, index, topics } : undefined;
}

/** The files that a folder's records name. */
export function recordedFiles(folder: string): string[] {
  return Object.values(SLIM_FOLDERS)
    .flatMap((slimFolder) => unlessUnreadable(() => readRecords(folder, slimFolder)) ?? [])
    .map(({ source }) => path.join(folder, source));
}
