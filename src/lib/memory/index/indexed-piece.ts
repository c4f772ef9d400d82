import { fingerprintOf, hashText } from '../../text/fingerprint.js';
import type { Language } from '../../text/languages.js';
import { termsOf } from '../../text/terms.js';
import { countTokens } from '../../text/tokens.js';
import type { CutPiece, Piece } from '../sources/piece.js';

/** The order of the fields in `terms`. */
export const FIELDS = ['body', 'title', 'outline', 'cues', 'tags'] as const;

export type Field = (typeof FIELDS)[number];

/** What the index keeps of a piece besides its columns. */
export interface PieceDetails extends Piece {
  /** The stored memory that it is, or is part of. */
  memoryId?: string;
  /** The stored memory that it is an exported copy of. */
  copyOf?: string;
  /** The tokens of its heading and lead. */
  frameTokens: number;
  /** How many pieces of its section come before and after it. */
  before: number;
  after: number;
}

export interface IndexedPiece extends PieceDetails {
  id: number;
  /** When its memory was last changed; 0 for a file. */
  at: number;
  tokens: number;
  /** The number of terms in its body. */
  words: number;
  fingerprint: string;
  /** Fields joined by `|`, each a list of terms joined by spaces. */
  terms: string;
}

/** A tag as one term that no word can equal. */
export function tagTerm(tag: string): string {
  return `§${hashText(tag.normalize('NFC').toLowerCase())}`;
}

function memoised<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    if (!results.has(text)) results.set(text, compute(text));
    return results.get(text) as Result;
  };
}

/** Analyses the pieces of one text, which will have the ids from `firstId` on. */
export function analysePieces(
  pieces: readonly CutPiece[],
  firstId: number,
  language: Language | undefined,
  shared: Pick<IndexedPiece, 'at' | 'memoryId' | 'createdAt' | 'confirmedAt' | 'expiresAt'>,
): IndexedPiece[] {
  const labelTerms = memoised((text) => [...new Set(termsOf(text, language))].join(' '));
  const labelTokens = memoised(countTokens);
  const sectionStarts = new Map<number, number>();
  const sectionEnds = new Map<number, number>();
  pieces.forEach(({ section }, position) => {
    if (!sectionStarts.has(section)) sectionStarts.set(section, position);
    sectionEnds.set(section, position);
  });

  return pieces.map(({ title, outline, cues, tags = [], ...piece }, position) => {
    const body = piece.isFiller ? [] : termsOf(piece.text, language);
    const labels = piece.isFiller ? [] : [title, `${outline} ${piece.lead?.text ?? ''}`, `${cues} ${tags.join(' ')}`];
    return {
      ...piece,
      ...shared,
      id: firstId + position,
      tokens: countTokens(piece.text),
      frameTokens: labelTokens(piece.heading?.text ?? '') + labelTokens(piece.lead?.text ?? ''),
      before: position - (sectionStarts.get(piece.section) as number),
      after: (sectionEnds.get(piece.section) as number) - position,
      words: body.length,
      fingerprint: fingerprintOf(piece.text),
      terms: [body.join(' '), ...labels.map(labelTerms), tags.map(tagTerm).join(' ')].join('|'),
    };
  });
}
