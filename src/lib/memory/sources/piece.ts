import type { LineRange } from '../../text/markdown.js';

export interface Excerpt extends LineRange {
  text: string;
}

/** The unit of recall: a short memory, or a list item, paragraph, table row or code block of a longer text. */
export interface Piece extends Excerpt {
  /** What stands between the text before it and this piece. Empty where one long line was cut. */
  gap: string;
  /** Shown once above the pieces of its section. */
  heading?: Excerpt;
  /** Shown above it unless already there: a table's header, a list's lead-in, a code block's opening fence. */
  lead?: Excerpt;
  /** Closes a code block that continues in the next piece. */
  tail?: string;
  /** Pieces of one section share this number. */
  section: number;
  isFirstInSection?: boolean;
  /** In a numbered procedure: how many of its pieces come before and after this one. */
  steps?: { before: number; after: number };
  pinned?: boolean;
  /** Rules, tags and comments. They are part of the file, but no task is about them. */
  isFiller?: boolean;
  /** For a memory, stored or exported: the times of its record. */
  createdAt?: number;
  confirmedAt?: number;
  expiresAt?: number;
}

/** A piece with the words that find it but are not part of it. */
export interface CutPiece extends Piece {
  title: string;
  /** The titles and cues of the enclosing sections. */
  outline: string;
  cues: string;
  tags?: readonly string[];
  /** The stored memory that this piece is an exported copy of. */
  copyOf?: string;
}

export function wholePiece(text: string): CutPiece {
  return { text, from: 1, to: text.split('\n').length, gap: '', section: 0, title: '', outline: '', cues: '' };
}
