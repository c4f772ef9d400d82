// Why a row's text was sent, without the text. A prompt, a command or a memory is noted as a hash, by which the
// panel finds it again in the client's transcript, the store or the file.
import { hashText } from '../../text/fingerprint.js';
import { baseTerm } from '../../text/terms.js';
import { wordsOf } from '../../text/words.js';

const NOTED_WORDS = 8;
const SHARED_START = 3;

/** What the hook was called for. A `task` is one that the agent wrote for a sub-agent. */
export interface Cause {
  kind: 'prompt' | 'task' | 'file' | 'command';
  /** For a file: its path from the project's root. */
  file?: string;
  /** For a prompt or a command. */
  hash?: string;
  characters?: number;
}

export interface Match {
  /** Of the text as it was. */
  hash?: string;
  /** How many of the task's words matched, and where among the text's own words they stand. */
  wordCount?: number;
  wordsAt?: number[];
  /** The same for words that the task only implies. */
  impliedAt?: number[];
}

/** A memory or some lines of a file that a recall sent or left out. */
export interface MeteredPiece extends Match {
  id: string;
  outcome: string;
  reason: string;
}

export interface MeteredTopic extends Match {
  /** From the project's root. */
  path: string;
  arrives: 'whole' | 'pointer' | 'no' | 'opened';
  /** The kind of occasion, and why the topic did or did not arrive whole. */
  by: string;
  reason: string;
  /** The glob or the command of the topic's own that fitted. */
  trigger?: string;
  /** Of its text alone, where it has cues. The core does not keep those. */
  textHash?: string;
  /** Its context had it before. */
  again?: true;
}

export const hashOf = (text: string): string => hashText(text.replaceAll('\r\n', '\n').trim());

/** What a topic's hash and word places refer to. */
export const topicText = ({ text, cues = '' }: { text: string; cues?: string }): string => `${text}\n${cues}`;

export function matchIn(text: string, said: readonly string[], implied: readonly string[]): Match {
  const wordCount = said.length + implied.length;
  if (wordCount === 0) return { hash: hashOf(text) };
  const words = wordsOf(text);
  // Comparing the first letters spares a hook most of the stemming.
  const placeOf = (wanted: string): number =>
    words.findIndex((word) => word.startsWith(wanted.slice(0, SHARED_START)) && baseTerm(word) === baseTerm(wanted));
  const placesOf = (wanted: readonly string[]): number[] | undefined => {
    const places = [...new Set(wanted.slice(0, NOTED_WORDS).map(placeOf))].filter((at) => at >= 0);
    return places.length > 0 ? places : undefined;
  };
  return { hash: hashOf(text), wordCount, wordsAt: placesOf(said), impliedAt: placesOf(implied) };
}

/** Each in quotes. */
export function matchedWords(text: string, { wordsAt = [], impliedAt = [] }: Match): string[] {
  const words = wordsOf(text);
  const quoted = (places: number[], remark = ''): string[] =>
    places.flatMap((at) => (words[at] ? `“${words[at]}”${remark}` : []));
  return [...quoted(wordsAt), ...quoted(impliedAt, ' (implied)')];
}
