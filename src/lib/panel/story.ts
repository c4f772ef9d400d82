// How the live faces word a receipt, a conversation and a topic. It runs in the browser too.
import { formatCount, plural } from '../text/display.js';
import { folderName, percent } from './formats.js';
import type { CauseView, PieceView, ReceiptView, Step, StepEvent, TopicView } from './views.js';

const CAUSES: Readonly<Record<CauseView['kind'], string>> = {
  prompt: 'A prompt',
  command: 'A command',
  file: 'A file that the agent read or changed',
  task: 'A task for a sub-agent',
  call: "The agent's own call of a tool",
  start: 'The start of a context',
  cli: 'A recall from the shell. The meter does not keep its task',
  library: 'A recall by a program. The meter does not keep its task',
  unknown: 'The row does not say',
};

export function causeName({ kind, text }: CauseView): string {
  if (text === undefined) return `${CAUSES[kind]}.`;
  return `${CAUSES[kind]}${kind === 'task' || kind === 'call' ? ', while it worked on this prompt' : ''}:`;
}

/** What became of a piece's text since, if anything did. */
export function sinceNote({ since, text }: PieceView): string | undefined {
  if (since === 'deleted') return 'Deleted since.';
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
    .map(({ path, arrives }) => `${folderName(path)}${arrives === 'pointer' ? ' (named)' : ''}`);
  return [...names, ...(memories.length > 0 ? [plural(memories.length, 'memory', 'memories')] : [])].join(', ');
}

export const EVENT_TONES: Readonly<Partial<Record<StepEvent['event'], 'gain' | 'cost' | 'loss'>>> = {
  loaded: 'gain',
  opened: 'cost',
  compacted: 'cost',
  denied: 'loss',
  withheld: 'loss',
};

export const stepText = ({ events }: Step): string => events.map(({ event, what }) => `${event} ${what}`).join('; ');

/** `2026-03-10 12:00:05`, in UTC like all of the panel's days. */
export const utcTime = (at: number): string => new Date(at).toISOString().slice(0, 19).replace('T', ' ');

export const NO_CONVERSATIONS =
  'A conversation shows here once a connected client has held one. Connect yours with "thrift init".';
export const NO_TOPICS = 'No project has topics yet. "thrift slim" shows which it would make.';
export const TOPICS_MEANING =
  'Needed is the share of contexts that got a topic’s text, pushed or opened. One that two thirds of them need belongs in the core.';
export const TO_THE_CORE = 'Put <!-- thrift:always --> below its heading, then run "thrift slim --apply".';

export function topicNeed({ share, contexts, ofContexts }: TopicView): string {
  return share === null
    ? '–'
    : `${percent(share)} (${formatCount(Math.min(contexts, ofContexts))} of ${formatCount(ofContexts)})`;
}
