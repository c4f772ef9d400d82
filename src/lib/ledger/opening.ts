// The start of a context is the one moment at which anything is saved: the client loads a core instead of a whole file.
import path from 'node:path';
import { realPath } from '../home/files.js';
import type { SlimmedFile } from '../topics/slimmed.js';
import type { Journal } from './journal.js';
import { chargeStanding, type Installation } from './overhead.js';
import type { Posting } from './posting.js';

export interface Start extends Installation {
  root: string;
  /** Real paths of the files that the client loaded. */
  loadedFiles: string[];
  slimmed: readonly SlimmedFile[];
}

export function isAmong(loadedFiles: readonly string[], root: string, file: SlimmedFile): boolean {
  return loadedFiles.includes(realPath(path.join(root, file.path)));
}

export function creditSlim(posting: Posting, file: SlimmedFile): void {
  posting.credit('slim', file.movedTokens);
  posting.charge('index', file.indexTokens);
}

/** Call it on an empty posting, once for each context. */
export function openContext(posting: Posting, journal: Journal, start: Start): void {
  const { root, loadedFiles } = start;
  const slimmed = start.slimmed.filter((file) => isAmong(loadedFiles, root, file));
  for (const file of slimmed) creditSlim(posting, file);
  chargeStanding(posting, journal, start);
  const opening = { loadedFiles, slimmedFiles: slimmed.map((file) => file.path) };
  journal.add({ opening, sparedTokens: posting.netTokens });
}
