// Finds the task in a prompt, if it has one.
import { wordsOf } from '../text/words.js';

/** Of a long paste, people say what they want at the start or at the end. */
const END_CHARACTERS = 2000;
/** A background agent's report, or one of Thrift's own commands, which recall for themselves. */
const NOT_A_TASK = /^(<task-notification>|\/(thrift-memory:)?thrift-)/;
/** An editor's remark on which file is open, which the user did not type. */
const OPENED_FILE = /<ide_opened_file>[^<]*<\/ide_opened_file>/g;

/** A prompt of these words alone steers the work in hand, whatever memories happen to hold them. */
const SMALL_TALK = new Set(
  `a again agreed ahead all alright and approved awesome carry continue cool correct do does done excellent fine for get
  go going good got great hello hey hi i is it just keep let lgtm look looks lot makes me more much next nice no nope not
  now ok okay on one perfect please proceed resume retry right sense so sounds stop sure thank thanks that the then this
  thx to try understood us very wait well with work worked works yeah yep yes you`.split(/\s+/),
);

export function taskIn(prompt: string | undefined): string | undefined {
  const text = prompt?.replace(OPENED_FILE, '').trim();
  if (!text || NOT_A_TASK.test(text)) return undefined;
  if (text.length > 2 * END_CHARACTERS) return `${text.slice(0, END_CHARACTERS)}\n${text.slice(-END_CHARACTERS)}`;
  return wordsOf(text).every((word) => SMALL_TALK.has(word)) ? undefined : text;
}
