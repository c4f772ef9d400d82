// The one recall function. The CLI, hooks, MCP and library all call it, so budget, controls and metering agree.

import { type Allowance, withheldBy } from '../../accounting/controls.js';
import type { MeteredPiece } from '../../accounting/meter/grounds.js';
import { errorMessage } from '../../base/errors.js';
import { requireCount, sum } from '../../base/values.js';
import { badLinesOf } from '../../disk/log-follower.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { plural } from '../../text/display.js';
import { followClock } from '../index/expiry.js';
import { recordsWithIds } from '../index/record-reader.js';
import { searchCollections } from '../index/search.js';
import type { MemoryRecord } from '../store/record.js';
import { cleanTags } from '../store/tags.js';
import type { Workspace } from '../workspace.js';
import { type Explanation, explain } from './explain.js';
import { type RecordLookup, type SliceFormat, TEXT_FORMAT } from './formats.js';
import { mergePieces, type RecalledMemory } from './merge.js';
import { meteredPieces } from './metered-pieces.js';
import { type Emitter, footerAlone, pack } from './pack.js';
import { type Receipt, receiptFor, WITHHELD_RECEIPT } from './receipt.js';
import { DEFAULT_AGENT_ID, type RecallRequest } from './request.js';
import { findSearchable, indexSources, type Searchable } from './searchable.js';
import { type Candidate, select } from './select.js';

const METERED_IDS = 200;
const BAD_LINES_NAMED = 5;

/** Why a recall found nothing but pinned memories, or nothing at all. */
export type Shortfall =
  'nothing-stored' | 'nothing-relevant' | 'already-loaded' | 'already-held' | 'budget' | 'indexing';

export interface Recall {
  /** The slice, as its surface emits it. Empty if there are no memories and no footer. */
  text: string;
  memories: RecalledMemory[];
  receipt: Receipt;
  allowance: Allowance;
  /** Pass these as `alreadyHeld` to avoid repeats in one context. */
  fingerprints: string[];
  shortfall?: Shortfall;
  /** For the user, not the model. */
  warnings: string[];
  explanations?: Explanation[];
  /** For the meter. It is worked out only for a recall that is metered. */
  pieces(): MeteredPiece[];
}

function recordLookup(db: Sqlite): RecordLookup {
  const records = new Map<string, MemoryRecord | undefined>();
  return (id) => {
    if (!records.has(id)) records.set(id, recordsWithIds(db, [id])[0]);
    return records.get(id);
  };
}

function shortfallOf(
  db: Sqlite,
  request: RecallRequest,
  searchable: Searchable,
  candidates: readonly Candidate[],
  chosen: readonly Candidate[],
): Shortfall | undefined {
  const { task, tags = [] } = request;
  const answers = ({ reason, score }: Candidate): boolean => !task || reason !== 'pinned' || score !== undefined;
  if (chosen.some(answers)) return undefined;
  const verdicts = new Set(candidates.filter(answers).map(({ verdict }) => verdict));
  if (verdicts.has('relevant')) return 'budget';
  if (verdicts.has('already-held')) return 'already-held';
  const loadedAnswers = (): boolean =>
    task
      ? searchCollections(db, searchable.loaded, { task, tags, floor: 'normal', depth: 20 }).some(
          ({ isRelevant }) => isRelevant,
        )
      : tags.length === 0;
  // Hooks say nothing either way, so they are spared the second search.
  const wouldSay = searchable.loaded.length > 0 && !request.skipInstructionFiles;
  if (verdicts.has('already-loaded') || (wouldSay && loadedAnswers())) return 'already-loaded';
  return searchable.collections.some((collection) => collection.pieces > 0) ? 'nothing-relevant' : 'nothing-stored';
}

function badLineWarnings(db: Sqlite, storePath: string | undefined): string[] {
  const lines = badLinesOf(db);
  if (lines.length === 0) return [];
  const named = `${lines.slice(0, BAD_LINES_NAMED).join(', ')}${lines.length > BAD_LINES_NAMED ? ', …' : ''}`;
  return [
    `Skipped ${plural(lines.length, 'unreadable line')} in ${storePath} (line ${named}). "thrift compact" sets such lines aside.`,
  ];
}

/** Well under the mean, so that a budget's worth of such pieces is enough to choose from. */
function shortPieceTokens({ collections }: Searchable, format: SliceFormat): number {
  const meanTokens =
    sum(collections, ({ tokens }) => tokens) /
    Math.max(
      1,
      sum(collections, ({ pieces }) => pieces),
    );
  return Math.min(meanTokens / 2, 12) + format.tokensPerMemory;
}

function assemble(
  db: Sqlite,
  request: RecallRequest,
  searchable: Searchable,
  allowance: Allowance,
): Omit<Recall, 'warnings'> {
  const { format = TEXT_FORMAT, maxCharacters = Number.POSITIVE_INFINITY, limit = Number.POSITIVE_INFINITY } = request;
  const recordOf = recordLookup(db);
  const { candidates, unlisted } = select(
    db,
    searchable,
    request,
    Math.min(limit, allowance.budgetTokens / shortPieceTokens(searchable, format)),
  );
  const relevant = candidates.filter(({ verdict }) => verdict === 'relevant');
  const footerFor = (chosen: readonly Candidate[]): string =>
    request.footer?.(relevant.length - chosen.length + unlisted.pieces) ?? '';
  const emitter: Emitter = {
    emit: (chosen) => format.render(mergePieces(chosen, searchable.now), recordOf) + footerFor(chosen),
    tokensPerMemory: format.tokensPerMemory,
  };
  const room = { budgetTokens: allowance.budgetTokens, maxCharacters, limit };
  const packed = pack(relevant, room, emitter);
  const slice = packed.chosen.length > 0 ? packed : footerAlone(footerFor([]), room);
  const baselineTokens = sum(searchable.collections, (collection) => collection.tokens);
  return {
    text: slice.text,
    memories: mergePieces(slice.chosen, searchable.now),
    receipt: withheldBy(allowance)
      ? { ...WITHHELD_RECEIPT }
      : receiptFor(slice, relevant, unlisted, baselineTokens, emitter),
    allowance,
    fingerprints: slice.chosen.map(({ piece }) => piece.fingerprint),
    shortfall: shortfallOf(db, request, searchable, candidates, slice.chosen),
    pieces: () => meteredPieces(candidates, slice.chosen),
    explanations: request.explain ? explain(candidates, slice.chosen) : undefined,
  };
}

function meter(workspace: Workspace, request: RecallRequest, result: Recall): void {
  const { metering = 'always' } = request;
  const { injectedTokens, baselineTokens, savedTokens, budgetPressure } = result.receipt;
  if (metering === 'never' || (metering !== 'always' && injectedTokens === 0)) return;
  const netTokens = -injectedTokens;
  const row = { at: workspace.now(), agentId: request.agentId || DEFAULT_AGENT_ID, ...request.receipt, netTokens };
  if (metering === 'cost-only') {
    workspace.meter({ ...row, kind: 'ledger', injectedTokens: 0, baselineTokens: 0, savedTokens: 0 });
    return;
  }
  const memoryIds = [...new Set(result.memories.map(({ id }) => id))].slice(0, METERED_IDS);
  const withheld = withheldBy(result.allowance);
  const pieces = withheld ? undefined : result.pieces();
  workspace.meter({ ...row, injectedTokens, baselineTokens, savedTokens, budgetPressure, memoryIds, withheld, pieces });
}

export function recall(workspace: Workspace, asked: RecallRequest): Recall {
  const request = {
    ...asked,
    task: asked.task?.trim(),
    tags: cleanTags(asked.tags),
    budgetTokens: requireCount('The budget', asked.budgetTokens),
  };
  const allowance = workspace.allowance(request.agentId || DEFAULT_AGENT_ID, request.budgetTokens);

  const search = (db: Sqlite, isCurrent: boolean): Recall => {
    followClock(db, workspace.now(), request.indexingDeadline);
    const sources = indexSources(db, workspace, request);
    return db.transaction('read', () => {
      // Half a log may hold memories that its other half forgets.
      const result = assemble(db, request, findSearchable(db, workspace, request, sources, isCurrent), allowance);
      const warnings = [...badLineWarnings(db, workspace.store.path), ...sources.warnings];
      return { ...result, warnings, shortfall: isCurrent && sources.isFinished ? result.shortfall : 'indexing' };
    });
  };
  const result = workspace.store.read(search, { deadline: request.indexingDeadline });
  try {
    meter(workspace, request, result);
  } catch (error) {
    result.warnings.push(`The receipt was not saved. ${errorMessage(error)}`);
  }
  return result;
}
