import { sum } from '../base/values.js';
import { countTokens } from '../text/tokens.js';
import { type SlimmedFile, textOrNothing } from './slimmed.js';
import { readTopicFile } from './topic-file.js';

export interface StartSaving {
  /** What the file would hold besides its core, were it put together again. */
  movedTokens: number;
  indexTokens: number;
}

const HEADING = /^#{1,6} /;

/** Counted from the files as they stand, so an edit needs no bookkeeping. A repeated heading counts once. */
export const savingOf = (slimmed: SlimmedFile): StartSaving => savingFrom(slimmed, textOrNothing);

export function savingFrom({ lines, index, topics }: SlimmedFile, read: typeof textOrNothing): StartSaving {
  const headings = new Set(lines.filter((line) => HEADING.test(line)));
  const isNew = (line: string): boolean => !HEADING.test(line) || (!headings.has(line) && !!headings.add(line));
  const movedTokens = sum(topics, ({ file }) => {
    const moved = readTopicFile(read(file) ?? '').text.split('\n');
    return countTokens(moved.filter(isNew).join('\n').trim());
  });
  return { movedTokens, indexTokens: countTokens(lines.slice(index.from, index.to + 1).join('\n')) };
}
