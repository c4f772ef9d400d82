// The start of a context is the one moment at which anything is saved: the client loads a core instead of a whole file.
import path from 'node:path';
import { realPath, stampOf, statOrNothing } from '../../disk/files.js';
import { recordPath, SHELVES } from '../../topics/record.js';
import { type SlimmedFile, slimmedFiles } from '../../topics/slimmed.js';
import type { ContextLog } from './context-log.js';
import type { NetChange } from './net-change.js';
import { chargeStanding, type Installation } from './overhead.js';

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

/** Call it on an empty change, once for each context. */
export function openContext(netChange: NetChange, log: ContextLog, start: Start): void {
  const { root, loadedFiles } = start;
  const slimmed = slimmedAmong(loadedFiles, root);
  for (const { movedTokens, indexTokens } of slimmed) {
    netChange.credit('slim', movedTokens);
    netChange.charge('index', indexTokens);
  }
  chargeStanding(netChange, log, start);
  const opening = { loadedFiles, slimmedFiles: slimmed.map((file) => file.path), slimStamp: slimStampOf(root) };
  log.add({ opening, sparedTokens: netChange.netTokens });
}

/** The files that the client loaded. One that was slimmed since is still there whole, so its topics count too. */
export function filesHeldBy({ opening }: ContextLog, root: string): string[] {
  if (!opening || opening.slimStamp === slimStampOf(root)) return opening?.loadedFiles ?? [];
  const topics = slimmedAmong(opening.loadedFiles, root)
    .filter((file) => !opening.slimmedFiles.includes(file.path))
    .flatMap((file) => file.topics);
  return [...opening.loadedFiles, ...topics.map((topic) => realPath(path.join(root, topic.path)))];
}
