// Finds repeated text by runs of words, so that other line breaks, bullets or emphasis do not hide it.
import { countTokens } from '../text/tokens.js';

export interface Repeat {
  /** The positions of the two texts in the list. */
  later: number;
  earlier: number;
  tokens: number;
  firstLine: string;
}

const RUN_WORDS = 6;
const REPEATED_SHARE = 0.8;
/** Chinese, Japanese and Korean count a character as a word. */
const WORD = /[\u3040-\u9fff\uac00-\ud7af]|[a-z\d\u00c0-\u1fff]+/g;

function hashOf(word: string): number {
  let hash = 0;
  for (let at = 0; at < word.length; at++) hash = (Math.imul(hash, 31) + word.charCodeAt(at)) | 0;
  return hash;
}

/** For each word, the earlier text that has a run containing it, or -1. Adds this text's runs to `owners`. */
function earlierOwners(words: readonly string[], position: number, owners: Map<number, number>): Int32Array {
  const hashes = words.map(hashOf);
  const ownerOfWord = new Int32Array(words.length).fill(-1);
  for (let start = 0; start + RUN_WORDS <= words.length; start++) {
    // A chance collision marks one run, which is rarely most of a line and never enough to be reported.
    let run = 0;
    for (let at = start; at < start + RUN_WORDS; at++) run = (Math.imul(run, 0x01000193) ^ (hashes[at] ?? 0)) | 0;
    const owner = owners.get(run);
    if (owner === undefined) owners.set(run, position);
    else if (owner !== position) ownerOfWord.fill(owner, start, start + RUN_WORDS);
  }
  return ownerOfWord;
}

/** The lines of each text that an earlier one already holds, summed for each pair of texts. */
export function findRepeats(texts: readonly string[]): Repeat[] {
  if (texts.length < 2) return [];
  const owners = new Map<number, number>();
  return texts.flatMap((text, later) => {
    const lines = text.split('\n');
    const wordsByLine = lines.map((line) => line.toLowerCase().match(WORD) ?? []);
    const ownerOfWord = earlierOwners(wordsByLine.flat(), later, owners);

    const repeated = new Map<number, string[]>();
    let start = 0;
    for (const [at, words] of wordsByLine.entries()) {
      const known = ownerOfWord.subarray(start, start + words.length).filter((owner) => owner >= 0);
      start += words.length;
      const [earlier] = known;
      if (earlier === undefined || known.length < words.length * REPEATED_SHARE) continue;
      if (!repeated.has(earlier)) repeated.set(earlier, []);
      repeated.get(earlier)?.push(lines[at] ?? '');
    }
    return [...repeated].map(([earlier, same]) => ({
      later,
      earlier,
      tokens: countTokens(same.join('\n')),
      firstLine: same[0] ?? '',
    }));
  });
}
