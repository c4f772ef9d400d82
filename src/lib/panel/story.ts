// How the live faces word a receipt, a conversation and a topic. It runs in the browser too.
import { formatCount, plural } from '../text/display.js';
import { percent } from './formats.js';
import type { CauseView, PieceView, ReceiptView, Step, StepEvent, TopicView } from './views.js';

const MOVED = 'Moved to the core.';

/** `database.md` at the root, and `packages/api/database.md` in a package. */
export const topicName = (path: string): string => path.replace(/\.thrift\/(local\/)?topics\//, '$1');

const CAUSES: Readonly<Record<CauseView['kind'], string>> = {
  prompt: 'A prompt',
  command: 'A command',
  file: 'A file that the agent read or changed',
  task: 'A task for a sub-agent',
  call: "The agent's own call of a tool",
  start: 'The start of a context',
  cli: 'A recall from the shell. The meter does not keep its task',
  library: 'A recall by a program. The meter does not keep its task',
  unknown: 'The receipt does not say',
};

export function causeName({ kind, text }: CauseView): string {
  if (text === undefined) return `${CAUSES[kind]}.`;
  return `${CAUSES[kind]}${kind === 'task' || kind === 'call' ? ', while it worked on this prompt' : ''}:`;
}

/** What became of a piece's text since, if anything did. */
export function sinceNote({ since, text }: PieceView): string | undefined {
  if (since === 'deleted') return 'Deleted since.';
  if (since === 'moved') return MOVED;
  if (since === 'file-changed') return 'The file no longer has this text as it was.';
  if (since !== 'edited') return undefined;
  return text === undefined
    ? 'Changed since, and the text of that time is gone.'
    : 'Edited since. This is the text of that time.';
}

/** `migrations.md, 2 memories`. */
export function sentSummary({ topics = [], memories }: ReceiptView): string {
  const names = topics
    .filter(({ arrives }) => arrives !== 'no')
    .map(({ path, arrives }) => `${topicName(path)}${arrives === 'pointer' ? ' (named)' : ''}`);
  return [...names, ...(memories.length > 0 ? [plural(memories.length, 'memory', 'memories')] : [])].join(', ');
}

export const EVENT_TONES: Readonly<Partial<Record<StepEvent['event'], 'gain' | 'cost' | 'loss'>>> = {
  loaded: 'gain',
  opened: 'cost',
  compacted: 'cost',
  blocked: 'loss',
  withheld: 'loss',
};

export function stepText({ events, subAgent, mark }: Step): string {
  if (mark) return mark.text;
  const text = events.map(({ event, what }) => `${event} ${what}`).join('; ');
  return subAgent ? `${text}, in sub-agent ${subAgent}` : text;
}

export const NO_STEPS = 'It had no compaction, pause or handoff, and Thrift sent it nothing.';

export const TOPICS_MEANING =
  'Thrift sends a topic, only names it, or blocks a command once to show it, and the agent may open it. Needed is the share of contexts that got its text. A topic belongs in the core if two thirds get it and agents often open it themselves.';

export function topicNote({ when, tokens, isInCore, belongsInCore }: TopicView): string | undefined {
  if (tokens === undefined) return isInCore ? MOVED : 'The file is gone.';
  if (!belongsInCore) return when;
  return 'Put <!-- thrift:always --> below its heading, in place of any thrift:on-demand, and run "thrift slim --apply".';
}

export function topicNeed({ share, contexts, ofContexts }: TopicView): string {
  return share === null
    ? '–'
    : `${percent(share)} (${formatCount(Math.min(contexts, ofContexts))} of ${formatCount(ofContexts)})`;
}
