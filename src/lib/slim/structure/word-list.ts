/** Keeps every offset: of all letters, only İ grows longer in lower case. */
const lowered = (text: string): string => text.replaceAll('İ', 'I').toLowerCase();

/**
 * Finds words in any letter case. They are given in lower case and the text is lowered to meet them, because a
 * Unicode pattern that ignores case takes twice as long to compile, and compiling is most of a short run.
 */
export class WordList {
  readonly #source: string;
  #pattern: RegExp | undefined;

  /** @param fragments For scripts that put no space around a word. */
  constructor(words: readonly string[], fragments = '') {
    const whole = `(?<![\\p{L}\\p{N}_-])(?:${words.join('|')})(?![\\p{L}\\p{N}_])`;
    this.#source = fragments ? `${whole}|${fragments}` : whole;
  }

  private get pattern(): RegExp {
    this.#pattern ??= new RegExp(this.#source, 'gu');
    return this.#pattern;
  }

  test(text: string): boolean {
    return lowered(text).search(this.pattern) >= 0;
  }

  /** The first of the words, as the text writes it, and all that precedes it. */
  firstIn(text: string): { before: string; word: string } | undefined {
    const [match] = lowered(text).matchAll(this.pattern);
    if (!match) return undefined;
    return { before: text.slice(0, match.index), word: text.slice(match.index, match.index + match[0].length) };
  }

  /** What is left of the text, in lower case. */
  removeFrom(text: string): string {
    return lowered(text).replace(this.pattern, '');
  }
}
