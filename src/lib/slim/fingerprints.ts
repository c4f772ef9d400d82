// A file's lines as they were planned, at four characters each. Nothing is placed by them.
import { createHash } from 'node:crypto';
import { isBlank } from '../text/markdown.js';

const CHARACTERS = 4;

export const fingerprintOf = (line: string): string =>
  createHash('sha256').update(line.trim()).digest('base64url').slice(0, CHARACTERS);

const fingerprintsOf = (text: string): string[] =>
  text.split('\n').flatMap((line) => (isBlank(line) ? [] : fingerprintOf(line)));

export const packFingerprints = (text: string): string => fingerprintsOf(text).join('');

export const unpackFingerprints = (packed: string): string[] => packed.match(new RegExp(`.{${CHARACTERS}}`, 'g')) ?? [];

/** A changed line is one that was added and one that was removed. */
export function countEditedLines(packed: string, text: string): number {
  const balance = new Map<string, number>();
  for (const one of unpackFingerprints(packed)) balance.set(one, (balance.get(one) ?? 0) - 1);
  for (const one of fingerprintsOf(text)) balance.set(one, (balance.get(one) ?? 0) + 1);
  let [added, removed] = [0, 0];
  for (const difference of balance.values()) {
    added += Math.max(0, difference);
    removed += Math.max(0, -difference);
  }
  return Math.max(added, removed);
}
