// Recognises text that a context already holds, from fingerprints alone: no copy of a memory outlives `forget`.

import { fingerprintOf } from '../../text/fingerprint.js';
import type { IndexedPiece } from '../index/indexed-piece.js';
import { AGE_SUFFIX } from '../store/age.js';

const filledLines = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '');
const lineFingerprint = (line: string): string => fingerprintOf(line.replace(AGE_SUFFIX, ''));

/** For text that did not come from a recall, and so was never cut into pieces. */
export function lineFingerprints(text: string): string[] {
  return [...new Set(filledLines(text).map(lineFingerprint))];
}

export function holdsEveryLine(held: ReadonlySet<string>, text: string): boolean {
  return filledLines(text).every((line) => held.has(lineFingerprint(line)));
}

export function isHeld(piece: IndexedPiece, held: ReadonlySet<string>): boolean {
  if (held.has(piece.fingerprint)) return true;
  const hasLines = held.size > 0 && piece.to > piece.from;
  return hasLines && filledLines(piece.text).every((line) => held.has(fingerprintOf(line)));
}
