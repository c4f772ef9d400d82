// Decides what is relevant to a request, in order, before any budget is applied.
import { firstOfEach, sum } from '../../base/values.js';
import type { Sqlite } from '../../disk/sqlite.js';
import { pinnedIds, taggedIds, unpinnedIds } from '../index/browse.js';
import { type Collection, collectionIdOf } from '../index/collections.js';
import type { IndexedPiece } from '../index/indexed-piece.js';
import { readPieces } from '../index/piece-table.js';
import { supersededCopies } from '../index/record-reader.js';
import { searchCollections } from '../index/search.js';
import { hasExpired, type Scope } from '../store/record.js';
import { isHeld } from './held.js';
import type { Selection } from './request.js';
import type { Searchable } from './searchable.js';

/** Pieces read beyond those wanted, since reranking and the verdicts below rule some out. */
const SPARE_PIECES = 40;
const MAX_DEPTH = 100_000;

export type Verdict =
  'relevant' | 'below-floor' | 'duplicate' | 'already-loaded' | 'already-held' | 'superseded' | 'expired';

export interface Candidate {
  piece: IndexedPiece;
  /** The name of its file. */
  path?: string;
  reason: 'pinned' | 'match' | 'newest';
  verdict: Verdict;
  score?: number;
  matched?: string[];
}

export interface Selected {
  /** In order of preference, including those that were ruled out. */
  candidates: Candidate[];
  /** Without a task everything is relevant, but only the newest are read. These are the rest. */
  unlisted: { pieces: number; tokens: number };
}

type Found = Omit<Candidate, 'path'>;

function listed(db: Sqlite, ids: readonly number[], reason: Candidate['reason']): Found[] {
  return readPieces(db, ids).map((piece) => ({ piece, reason, verdict: 'relevant' }));
}

function newestIds(
  db: Sqlite,
  collections: readonly Collection[],
  { tags = [], favour, ignorePins }: Selection,
  depth: number,
): number[] {
  if (tags.length > 0) return taggedIds(db, collections, tags, depth);
  const collectionsOf = (scope: Scope): Collection[] => collections.filter(({ owner }) => owner.scope === scope);
  return [
    ...(ignorePins ? pinnedIds(db, collections, depth) : []),
    ...(favour?.tags?.length ? taggedIds(db, collections, favour.tags, depth) : []),
    ...(favour?.scopes ?? []).flatMap((scope) => unpinnedIds(db, collectionsOf(scope), depth)),
    ...unpinnedIds(db, collections, depth),
  ];
}

function find(db: Sqlite, collections: readonly Collection[], selection: Selection, depth: number): Found[] {
  const { task, tags = [], floor = 'normal', ignorePins } = selection;
  const pinned = ignorePins ? [] : listed(db, pinnedIds(db, collections, depth), 'pinned');
  if (!task) return [...pinned, ...listed(db, newestIds(db, collections, selection, depth), 'newest')];

  const matches = searchCollections(db, collections, { task, tags, floor, depth }).map(
    ({ piece, score, matched, isRelevant }): Found => {
      return { piece, score, matched, reason: 'match', verdict: isRelevant ? 'relevant' : 'below-floor' };
    },
  );
  // When the pinned memories do not all fit, those that bear on the task must.
  const pinnedMatches = ignorePins
    ? []
    : matches.filter(({ piece, verdict }) => piece.pinned && verdict === 'relevant');
  // A file's `thrift:always` sections can be long, so the rest of them waits for what the task needs.
  const [stored, always] = [true, false].map((isStored) => pinned.filter(({ piece }) => !!piece.memoryId === isStored));
  const needed = matches.filter(({ verdict }) => verdict === 'relevant');
  const first = pinnedMatches.map((match): Found => ({ ...match, reason: 'pinned' }));
  return [...first, ...(stored ?? []), ...needed, ...(always ?? []), ...matches];
}

function judge(db: Sqlite, found: readonly Found[], searchable: Searchable, selection: Selection): Candidate[] {
  const copies = found.flatMap(({ piece }) => piece.copyOf ?? []);
  const superseded = supersededCopies(db, searchable.collections, copies);
  // Within one file, the same words under two headings say two things.
  const originOf = (piece: IndexedPiece): string | number => piece.memoryId ?? collectionIdOf(piece.id);
  const firstSeenIn = new Map<string, string | number>();

  const verdictOn = ({ piece, verdict }: Found): Verdict => {
    if (hasExpired(piece, searchable.now)) return 'expired';
    if (verdict !== 'relevant') return verdict;
    if (selection.accepts && !selection.accepts(piece)) return 'below-floor';
    if (piece.copyOf && superseded.has(piece.copyOf)) return 'superseded';
    if (searchable.loadedFingerprints.has(piece.fingerprint)) return 'already-loaded';
    if (selection.alreadyHeld && isHeld(piece, selection.alreadyHeld)) return 'already-held';
    if (!firstSeenIn.has(piece.fingerprint)) firstSeenIn.set(piece.fingerprint, originOf(piece));
    return firstSeenIn.get(piece.fingerprint) === originOf(piece) ? 'relevant' : 'duplicate';
  };
  return found.map((entry) => {
    const { piece, reason, score, matched } = entry;
    return {
      piece,
      reason,
      score,
      matched,
      path: searchable.names.get(collectionIdOf(piece.id)),
      verdict: verdictOn(entry),
    };
  });
}

export function select(db: Sqlite, searchable: Searchable, selection: Selection, wantedPieces: number): Selected {
  const held = selection.task ? 0 : (selection.alreadyHeld?.size ?? 0);
  const depth = Math.min(MAX_DEPTH, Math.ceil(wantedPieces) + held + SPARE_PIECES);
  const found = firstOfEach(find(db, searchable.collections, selection, depth), ({ piece }) => piece.id);

  const isEverything = !selection.task && !selection.tags?.length;
  const pieces = isEverything ? sum(searchable.collections, (collection) => collection.pieces) - found.length : 0;
  const tokens =
    pieces > 0
      ? sum(searchable.collections, (collection) => collection.tokens) - sum(found, ({ piece }) => piece.tokens)
      : 0;
  return { candidates: judge(db, found, searchable, selection), unlisted: { pieces, tokens } };
}
