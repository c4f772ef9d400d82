// The meter's codes in words.
import type { Match, MeteredPiece, MeteredTopic } from '../../accounting/meter/grounds.js';
import { plural } from '../../text/display.js';

const LEFT_OUT: ReadonlyMap<string, string> = new Map([
  ['over-budget', 'It did not fit the budget'],
  ['below-floor', 'Too weak a match'],
  ['duplicate', 'Another piece says the same'],
  ['already-loaded', 'The client had loaded it'],
  ['already-held', 'The context had it already'],
  ['superseded', 'A newer memory replaces it'],
  ['already-named', 'The context had been pointed to it'],
  ['unrelated', 'The prompt seemed to be about no topic'],
  ['less-certain', 'The match was not sure enough'],
  ['too-large', 'It was too large for the budget'],
  ['left-to-client', 'The client loads its own copy at a matching file'],
  ['no-room', 'Sending it would have used up what slim saved'],
]);

function matchWords({ wordCount = 0 }: Match, words: readonly string[]): string {
  if (wordCount === 0) return 'It is next to a line that matched';
  if (words.length === 0) return `It matched ${plural(wordCount, 'word')} of the task`;
  const more = wordCount > words.length ? `, and ${wordCount - words.length} more` : '';
  return `It matched ${words.join(', ')}${more}`;
}

const sentences = (...parts: (string | false | undefined)[]): string =>
  parts.flatMap((part) => (part ? `${part}.` : [])).join(' ');

/** @param words those that matched, where the text is still at hand. */
export function whyPiece(piece: MeteredPiece, words: readonly string[]): string {
  const { outcome, reason, wordCount } = piece;
  return sentences(
    outcome !== 'chosen' && (LEFT_OUT.get(outcome) ?? outcome),
    reason === 'pinned' && 'It is pinned',
    reason === 'newest' && 'With no task, the newest come first',
    (reason === 'match' || !!wordCount) && matchWords(piece, words),
  );
}

export function whyTopic(topic: MeteredTopic, words: readonly string[]): string {
  const { arrives, by, reason, trigger } = topic;
  if (arrives === 'opened') return 'The agent opened it.';
  const fitted = by === 'command' ? `It must be known before “${trigger}”` : `Its paths include ${trigger}`;
  return sentences(
    arrives === 'pointer' && 'Only named',
    arrives !== 'whole' && (LEFT_OUT.get(reason) ?? reason),
    trigger ? fitted : !!topic.wordCount && matchWords(topic, words),
    by === 'activity' && 'Its title names what this step usually leads to',
    by === 'command' && arrives !== 'no' && 'The command was blocked once',
  );
}
