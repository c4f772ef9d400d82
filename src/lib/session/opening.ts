// The start of a context is the one moment at which anything is saved: the client loads a core instead of a whole file.

import type { NetChange } from '../accounting/ledger/net-change.js';
import { type Installation, schemaTokens, standingOf } from '../accounting/ledger/overhead.js';
import { stampOf, statOrNothing } from '../disk/files.js';
import { portablePath } from '../disk/paths.js';
import { hashText } from '../text/fingerprint.js';
import { type StartSaving, savingOf } from '../topics/saving.js';
import { readSlimmed, type SlimmedFile } from '../topics/slimmed.js';
import type { ContextState } from './context-state.js';

export interface Start extends Installation {
  root: string;
  /** Real paths of the files that the client loaded. */
  loadedFiles: string[];
  agentType?: string;
  /** What `thrift unload` keeps out of this context. */
  unloadedTokens: number;
  /** For a caller that keeps the counts. */
  savingOf?(slimmed: SlimmedFile): StartSaving;
}

function slimmedAmong(loadedFiles: readonly string[], root: string): SlimmedFile[] {
  return [...new Set(loadedFiles)].flatMap((file) => readSlimmed(file, root) ?? []);
}

function slimStampOf(loadedFiles: readonly string[]): string {
  return hashText(
    loadedFiles
      .map(statOrNothing)
      .map((stats) => stats && stampOf(stats))
      .join(),
  );
}

/** A schema stays in the context once it is loaded, so it is charged once. */
export function chargeSchema(
  netChange: NetChange,
  state: ContextState,
  installation: Installation,
  tool: string,
): void {
  const tokens = schemaTokens(installation, tool);
  if (tokens > 0 && state.addNew('chargedSchemas', tool)) netChange.charge('schemas', tokens);
}

/** Call it on an empty change, once for each context. */
export function openContext(netChange: NetChange, state: ContextState, start: Start): void {
  const { root, loadedFiles, agentType } = start;
  const slimmed = slimmedAmong(loadedFiles, root);
  for (const { movedTokens, indexTokens } of slimmed.map(start.savingOf ?? savingOf)) {
    netChange.credit('slim', movedTokens);
    netChange.charge('index', indexTokens);
  }
  const standing = standingOf(start);
  netChange.charge('standing', standing.tokens);
  for (const tool of standing.loadedTools) chargeSchema(netChange, state, start, tool);
  const slimmedFiles = slimmed.map(({ file }) => portablePath(root, file));
  const opening = { loadedFiles, slimmedFiles, slimStamp: slimStampOf(loadedFiles), agentType };
  state.add({ opening, sparedTokens: netChange.netTokens });
  // Last, because pushed topics may spend only what slim spared.
  netChange.credit('unload', start.unloadedTokens);
}

/** The files that the client loaded. One that was slimmed since is still there whole, so its topics count too. */
export function filesHeldBy({ opening }: ContextState, root: string): string[] {
  if (!opening || opening.slimStamp === slimStampOf(opening.loadedFiles)) return opening?.loadedFiles ?? [];
  const topics = slimmedAmong(opening.loadedFiles, root)
    .filter(({ file }) => !opening.slimmedFiles.includes(portablePath(root, file)))
    .flatMap((file) => file.topics);
  return [...opening.loadedFiles, ...topics.map(({ file }) => file)];
}
