// Turns chosen pieces into memories: neighbours joined, in file order, each with what it needs to be understood.

import { pieceId } from '../../text/piece-id.js';
import type { IndexedPiece } from '../index/indexed-piece.js';
import type { Excerpt } from '../sources/piece.js';
import { ageSince, statedAt } from '../store/age.js';

export interface RecalledMemory {
  /** A stored memory's id, or `path:from-to` for lines of a file. */
  id: string;
  text: string;
  /** Lines count from 1. A heading, table header or lead-in from further up may stand above them in `text`. */
  source?: { path: string; from: number; to: number };
  pinned?: true;
  /** Such as `14 months`, for a memory that is older than 30 days. */
  age?: string;
}

const HOLE = '[steps omitted]';

function runsOf(pieces: readonly IndexedPiece[]): [IndexedPiece, ...IndexedPiece[]][] {
  const runs: [IndexedPiece, ...IndexedPiece[]][] = [];
  for (const piece of pieces.toSorted((a, b) => a.id - b.id)) {
    const previous = runs.at(-1)?.at(-1);
    if (previous?.id === piece.id - 1 && previous.section === piece.section && !piece.copyOf) runs.at(-1)?.push(piece);
    else runs.push([piece]);
  }
  return runs;
}

function mergeText(pieces: readonly IndexedPiece[], path: string | undefined, now: number): RecalledMemory[] {
  let shownHeading: Excerpt | undefined;
  let previous: IndexedPiece | undefined;
  let shownLead: number | undefined;
  const ids = new Set(pieces.map(({ id }) => id));
  return runsOf(pieces).map((run) => {
    const [first] = run;
    const last = run.at(-1) as IndexedPiece;
    const heading = first.heading?.from === shownHeading?.from ? undefined : first.heading;
    // A code block that was closed must be opened again; a header or lead-in still holds.
    const isLeadShown = first.lead !== undefined && first.lead.from === shownLead && !previous?.tail;
    const lead = isLeadShown ? undefined : first.lead;
    const body = run.map((piece, at) => (at === 0 ? piece.text : piece.gap + piece.text)).join('');
    const headingGap = first.isFirstInSection ? first.gap : '\n';
    // A hole between two steps is marked once, after the earlier one.
    const startsLate = !!first.steps?.before && !(previous && previous.id >= first.id - first.steps.before);
    const endsEarly = !!last.steps?.after && !ids.has(last.id + 1);
    const lines = [startsLate ? HOLE : undefined, lead?.text, body, last.tail, endsEarly ? HOLE : undefined];
    const text = `${heading ? heading.text + headingGap : ''}${lines.filter((line) => line !== undefined).join('\n')}`;

    shownHeading = first.heading;
    shownLead = last.lead?.from ?? last.from;
    previous = last;
    const age = ageSince(statedAt(first), now);
    const marks = { ...(first.pinned && { pinned: true as const }), ...(age && { age }) };
    if (path === undefined) return { id: first.memoryId as string, text, ...marks };
    const from = heading && first.isFirstInSection ? heading.from : first.from;
    return { id: first.copyOf ?? pieceId(path, from, last.to), text, source: { path, from, to: last.to }, ...marks };
  });
}

/** Each file or stored memory stands where its best piece ranked. */
export function mergePieces(chosen: readonly { piece: IndexedPiece; path?: string }[], now: number): RecalledMemory[] {
  const texts = new Map<string | undefined, { path?: string; pieces: IndexedPiece[] }>();
  for (const { piece, path } of chosen) {
    const key = path ?? piece.memoryId;
    const text = texts.get(key) ?? { path, pieces: [] };
    text.pieces.push(piece);
    texts.set(key, text);
  }
  return [...texts.values()].flatMap(({ path, pieces }) => mergeText(pieces, path, now));
}
