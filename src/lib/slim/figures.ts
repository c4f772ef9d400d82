// What a plan saves. Tokens of the file and the core are of the text as the default client sends it.
import { pluginStandingTokens } from '../accounting/ledger/overhead.js';
import { sum } from '../base/values.js';
import { DEFAULT_CLIENT } from '../clients/registry.js';
import { countTokens } from '../text/tokens.js';
import type { LaidOutTopic } from './layout/lay-out.js';

export interface Figures {
  /** The file in one piece. */
  fileTokens: number;
  coreTokens: number;
  indexTokens: number;
  /** `fileTokens - coreTokens`. */
  movedTokens: number;
  /** What Thrift's plugin adds to every request. */
  standingTokens: number;
  /** At the start, before a topic is pushed or opened: what moves, less the index and the standing cost. */
  netSavedTokens: number;
  /** An estimate of what an agent reads of the topics in a typical task. */
  readingTokens: number;
  /** `netSavedTokens - readingTokens`. This is the saving to expect. */
  savedAfterReadingTokens: number;
}

export const MIN_FILE_TOKENS = 1500;
/** A smaller saving after reading is not worth a diff. */
export const MIN_SAVING = { tokens: 300, share: 0.15 };

/** How many topics a model opens in a task. benchmark/slim-reading.mjs sets the estimate beside what one read. */
const OPENED_TOPICS = 1.5;

export function sentTokens(text: string): number {
  return countTokens(DEFAULT_CLIENT.instructions.sentTextOf?.(text) ?? text);
}

/** A topic is taken to be needed in proportion to its size. */
function readingTokensOf(topics: readonly LaidOutTopic[]): number {
  const sizes = topics.map(({ text }) => countTokens(text));
  const total = sum(sizes, (tokens) => tokens);
  return Math.round(sum(sizes, (tokens) => tokens * Math.min(1, (OPENED_TOPICS * tokens) / total)));
}

export function figuresOf(
  texts: { whole: string; core: string; indexed: string },
  topics: readonly LaidOutTopic[],
): Figures {
  const [fileTokens, coreTokens] = [sentTokens(texts.whole), sentTokens(texts.core)];
  const indexTokens = sentTokens(texts.indexed) - coreTokens;
  const movedTokens = Math.max(0, fileTokens - coreTokens);
  const standingTokens = pluginStandingTokens();
  const netSavedTokens = movedTokens - indexTokens - standingTokens;
  const readingTokens = readingTokensOf(topics);
  const savedAfterReadingTokens = netSavedTokens - readingTokens;
  return {
    fileTokens,
    coreTokens,
    indexTokens,
    movedTokens,
    standingTokens,
    netSavedTokens,
    readingTokens,
    savedAfterReadingTokens,
  };
}

export function whyNotWorthIt({ fileTokens, savedAfterReadingTokens }: Figures): 'too_small' | 'no_gain' | undefined {
  if (fileTokens < MIN_FILE_TOKENS) return 'too_small';
  return savedAfterReadingTokens < Math.max(MIN_SAVING.tokens, fileTokens * MIN_SAVING.share) ? 'no_gain' : undefined;
}
