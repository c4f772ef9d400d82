import fs from 'node:fs';
import path from 'node:path';
import { lazyPackage, packageRoot } from '../base/package.js';
import { countMerged } from './byte-pairs.js';
import { openTokenRanks, type RankLookup } from './token-ranks.js';

const tokenizerPatterns = lazyPackage<{ O200K_TOKEN_SPLIT_REGEX: RegExp }>('gpt-tokenizer/encodingParams/constants');

/** o200k_base's word pattern for text whose only letters, digits and spaces are ASCII. It compiles far sooner. */
const PLAIN_WORD =
  /[^\r\nA-Za-z\d]?(?:[A-Z]*[a-z]+|[A-Z]+)(?:'(?:[sSdDmMtT]|[lL]{2}|[vVrR][eE]))?|\d{1,3}| ?[^\sA-Za-z\d]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+/g;
/** Anything but ASCII, dashes, quotes, arrows and box drawing. */
const BEYOND_PLAIN = /[^\t-~\u2010-\u2027\u2190-\u22ff\u2500-\u2767]/;

const CACHED_WORDS = 50_000;
const CACHED_WORD_LENGTH = 32;

const wordCounts = new Map<string, number>();
let rankOf: RankLookup | undefined;

function tokenRanks(): RankLookup {
  rankOf ??= openTokenRanks(fs.readFileSync(path.join(packageRoot(), 'dist', 'o200k_base.bin')));
  return rankOf;
}

/** Lower for commoner text, since the tokenizer learnt it sooner. Very high for text that is not one token. */
export function tokenRank(text: string): number {
  const bytes = Buffer.from(text);
  return tokenRanks()(bytes, 0, bytes.length);
}

function countWord(word: string): number {
  const known = wordCounts.get(word);
  if (known !== undefined) return known;

  const bytes = Buffer.from(word);
  const count = countMerged(bytes, tokenRanks());
  if (word.length <= CACHED_WORD_LENGTH) {
    if (wordCounts.size >= CACHED_WORDS) wordCounts.clear();
    // A long match is a view that would keep the whole text alive, so the key is a copy.
    wordCounts.set(word.length > 12 ? bytes.toString() : word, count);
  }
  return count;
}

/** The exact o200k_base count. Special tokens such as `<|endoftext|>` are ordinary text. */
export function countTokens(text: string): number {
  const pattern = BEYOND_PLAIN.test(text) ? tokenizerPatterns().O200K_TOKEN_SPLIT_REGEX : PLAIN_WORD;
  let count = 0;
  for (const word of text.match(pattern) ?? []) count += countWord(word);
  return count;
}

/** Where the end of a text may still change: its closing bracket or footer. */
const UNSETTLED_CHARACTERS = 160;

/**
 * `countTokens` for texts that mostly grow at the end, which counts their shared start once.
 * No token spans a letter and the space after it, so counts add up across such a place.
 */
export function growingTextCounter(): (text: string) => number {
  let known = { start: '', tokens: 0 };
  return (text) => {
    if (!text.startsWith(known.start) || text[known.start.length] !== ' ') known = { start: '', tokens: 0 };
    let cut = text.lastIndexOf(' ', text.length - UNSETTLED_CHARACTERS);
    while (cut > known.start.length && !/[a-z]/.test(text.charAt(cut - 1))) cut = text.lastIndexOf(' ', cut - 1);
    if (cut > known.start.length) {
      known = { start: text.slice(0, cut), tokens: known.tokens + countTokens(text.slice(known.start.length, cut)) };
    }
    return known.tokens + countTokens(text.slice(known.start.length));
  };
}
