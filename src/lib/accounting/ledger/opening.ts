// The start of a context is the one moment at which anything is saved: the client loads a core instead of a whole file.
import path from 'node:path';
import { realPath, stampOf, statOrNothing } from '../../disk/files.js';
import { recordPath, SHELVES } from '../../topics/record.js';
import { type SlimmedFile, slimmedFiles } from '../../topics/slimmed.js';
import type { Journal } from './journal.js';
import { chargeStanding, type Installation } from './overhead.js';
import type { Posting } from './posting.js';

export interface Start extends Installation {
  root: string;
  /** Real paths of the files that the client loaded. */
  loadedFiles: string[];
}

function slimmedAmong(loadedFiles: readonly string[], root: string): SlimmedFile[] {
  return slimmedFiles(root).filter((file) => loadedFiles.includes(realPath(path.join(root, file.path))));
}

function slimStampOf(root: string): string {
  const records = Object.values(SHELVES).map((shelf) => statOrNothing(path.join(root, recordPath(shelf))));
  return records.map((stats) => stats && stampOf(stats)).join();
}

/** Call it on an empty posting, once for each context. */
export function openContext(posting: Posting, journal: Journal, start: Start): void {
  const { root, loadedFiles } = start;
  const slimmed = slimmedAmong(loadedFiles, root);
  for (const { movedTokens, indexTokens } of slimmed) {
    posting.credit('slim', movedTokens);
    posting.charge('index', indexTokens);
  }
  chargeStanding(posting, journal, start);
  const opening = { loadedFiles, slimmedFiles: slimmed.map((file) => file.path), slimStamp: slimStampOf(root) };
  journal.add({ opening, sparedTokens: posting.netTokens });
}

/** The files that the client loaded. One that was slimmed since is still there whole, so its topics count too. */
export function filesHeldBy({ opening }: Journal, root: string): string[] {
  if (!opening || opening.slimStamp === slimStampOf(root)) return opening?.loadedFiles ?? [];
  const topics = slimmedAmong(opening.loadedFiles, root)
    .filter((file) => !opening.slimmedFiles.includes(file.path))
    .flatMap((file) => file.topics);
  return [...opening.loadedFiles, ...topics.map((topic) => realPath(path.join(root, topic.path)))];
}
