import { oneLine } from './table.js';

// In a pull-request comment, a file's name or text must not become a link, a mention or markup.

export function code(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, gap] = ['`'.repeat(longestRun + 1), longestRun > 0 ? ' ' : ''];
  return fence + gap + oneLine(text) + gap + fence;
}

/** GitHub finds mentions, issue numbers and addresses even behind a backslash, so those words become code. */
export function prose(text: string): string {
  const escaped = (word: string): string => word.replace(/[\\`*_[\]<>|~&$]/g, '\\$&');
  // The punctuation after a word stays outside its code span, so that a copied name is right.
  return oneLine(text).replace(/\S+?(?=[.,;:]?(?:\s|$))/g, (word) =>
    /@|#\d|:\/\/|www\./.test(word) ? code(word) : escaped(word),
  );
}

export const cell = (text: string): string => code(text).replaceAll('|', '\\|');
export const tableRow = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
