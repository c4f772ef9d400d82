import { timeOrNothing } from '../store/record.js';
import { cutIntoPieces } from './cut.js';
import { type Copy, type ExportedFile, handWrittenText } from './exported.js';
import { type CutPiece, wholePiece } from './piece.js';

/** Only a memory from an old log is longer. */
const MAX_WHOLE_CHARACTERS = 16_000;

/** An agent's, a session's or a disabled memory can be in an export, but only `import` brings it back. */
function isForEveryone({ text, fields: { scope, disabled } }: Copy): boolean {
  return text !== '' && disabled !== true && scope !== 'agent' && scope !== 'session';
}

function piecesOf({ text, fields, from, to }: Copy): CutPiece[] {
  const pieces = text.length > MAX_WHOLE_CHARACTERS ? cutIntoPieces(text) : [wholePiece(text)];
  return pieces.map((piece) => ({
    ...piece,
    from,
    to,
    // Negative, so that it is no section of the hand-written text.
    section: -from,
    heading: undefined,
    copyOf: fields.id,
    tags: [fields.tags].flat().filter((tag) => typeof tag === 'string'),
    cues: typeof fields.cues === 'string' ? fields.cues : '',
    pinned: fields.pinned === true,
    createdAt: timeOrNothing(fields.createdAt),
    confirmedAt: timeOrNothing(fields.confirmedAt),
    expiresAt: timeOrNothing(fields.expiresAt),
  }));
}

/** One piece for each memory that is not hidden, then whatever was added by hand. */
export function cutExported(exported: ExportedFile, hiddenIds: ReadonlySet<string>): CutPiece[] {
  const copies = [...exported.copies, ...exported.rivals].filter(
    (copy) => isForEveryone(copy) && !hiddenIds.has(copy.fields.id),
  );
  return [...copies.flatMap(piecesOf), ...cutIntoPieces(handWrittenText(exported)).filter(({ isFiller }) => !isFiller)];
}
