// How topics stand in a context.
import { escapeWrapperTags } from '../slice-format.js';
import type { Topic } from './topic.js';

/** The label tells the agent that opening the file would bring nothing more. */
export const wholeText = ({ path, text }: Topic): string =>
  escapeWrapperTags(`[${path}, whole: do not open it]\n${text.trim()}\n`);

/** The index in the core already says when the topic is needed. An agent obeys an order to read, so a guess is none. */
export const pointerText = ({ path }: Topic, reason?: string): string =>
  reason === 'less-certain' ? `${path} may apply.\n` : `Read ${path} for this.\n`;

export const denialText = (rules: string): string =>
  `Not run yet, because this project has rules for that command.\n\n${rules}\n` +
  'This reminder comes only once. You may now run the command again, if these rules allow it.';

/** Topics end a slice. */
export const topicsPartOf = (slice: string): string => /^\[[^\n]+, whole: do not open it\]$.*/ms.exec(slice)?.[0] ?? '';
