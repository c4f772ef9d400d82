import { formsOfStem, isUnspaced, stemsOf, UNSPACED } from './unspaced.js';

const ASCII_WORD = /[A-Za-z\d]+(?:['_]+[A-Za-z\d]+)*/g;
/** Anything but ASCII and common symbols. Without these, the slow-to-compile Unicode patterns are not needed. */
const MAY_HOLD_LETTERS = /[^\0-\x7f\u2010-\u2027\u2190-\u22ff\u2500-\u2767]/;
const LIST_NUMBER = /^ {0,8}\d{1,2}[.)] /gm;
const CASE_BOUNDARY = /_+|(?<=[a-z\d])(?=[A-Z][A-Za-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

/** Longer runs are hashes or encoded data. */
const MAX_WORD_LENGTH = 64;

let unicodeWord: RegExp | undefined;

function matchWords(text: string): string[] {
  const plain = text.replaceAll('’', "'").replace(LIST_NUMBER, '');
  if (!MAY_HOLD_LETTERS.test(plain)) return plain.match(ASCII_WORD) ?? [];
  const letter = String.raw`(?:(?![${UNSPACED}\ufe00-\ufe0f])[\p{L}\p{N}\p{M}])`;
  unicodeWord ??= new RegExp(`[${UNSPACED}]+|${letter}{1,200}(?:['_]+${letter}{1,200}){0,20}`, 'gu');
  return plain.normalize('NFKC').match(unicodeWord) ?? [];
}

/** The words and compounds that the text has in scripts without spaces. */
export function unspacedStemsOf(text: string): string[] {
  return MAY_HOLD_LETTERS.test(text) ? matchWords(text).filter(isUnspaced).flatMap(stemsOf) : [];
}

/** Lower-case words in order. `retryAfter` and `retry_after` both give `retry`, `after` and `retryafter`. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const match of matchWords(text)) {
    if (isUnspaced(match)) {
      for (const stem of stemsOf(match)) for (const form of formsOfStem(stem)) words.push(form);
    } else if (match.length <= MAX_WORD_LENGTH) {
      for (const word of match.replace(/n't$|'(s|d|m|ll|re|ve)$/i, '').split("'")) {
        const parts = /_|.[A-Z]/.test(word) ? word.split(CASE_BOUNDARY).filter(Boolean) : [word];
        for (const part of parts) if (part) words.push(part.toLowerCase());
        if (parts.length > 1) words.push(parts.join('').toLowerCase());
      }
    }
  }
  return words;
}

export function foldAccents(word: string): string {
  if (!/[\xc0-\u052f\u1e00-\u1fff]/.test(word)) return word;
  const bare = word.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
  return bare.replaceAll('ß', 'ss').replaceAll('ø', 'o').replaceAll('ł', 'l').replaceAll('ı', 'i').replaceAll('đ', 'd');
}
