// A conversation as it stands now: what was said and done, without what the user rewound.
import type { ClientId } from '../../clients/client.js';
import type { SessionEvent } from '../../clients/contents-format.js';
import type { Said, Task, Typed } from '../../clients/said-format.js';
import { preview } from '../../text/display.js';
import { type Link, linkIn } from './quote.js';

const COMMAND_CHARACTERS = 300;

export interface Step {
  kind: 'step';
  callId: string;
  tool: string;
  edited: string[];
  command?: string;
  /** As much of it as the reader asked for. */
  result?: string;
}

export type Entry = (
  | Exclude<Said, { kind: 'mark' | 'rewind' }>
  | Step
  | { kind: 'compaction' }
  /** Thrift brought this context a record of a conversation, which may be its own. */
  | ({ kind: 'record' } & Link)
) & {
  /** It is from a conversation that was handed to this one. */
  isHanded?: boolean;
};

export type Message = Typed & { isHanded?: boolean };

export interface Dialogue {
  client: ClientId;
  sessionId: string;
  /** Where it was started. */
  folder?: string;
  entries: Entry[];
}

export interface Detail {
  /** Whether to keep the text of replies and commands. Most of a long conversation is those. */
  hasWork?: boolean;
  /** The part of a tool's result to keep. Without it, results are not read. */
  excerptOf?(result: string): string | undefined;
}

export class DialogueBuilder {
  readonly entries: Entry[] = [];
  readonly #marks: { id: string; length: number }[] = [];
  /** The calls that await their results. */
  readonly #calls = new Map<string, Step>();

  constructor(private readonly detail: Detail) {}

  say(said: Said): void {
    if (said.kind === 'mark') this.#marks.push({ id: said.id, length: this.entries.length });
    else if (said.kind === 'rewind') this.#rewind(said.id);
    else this.entries.push(said.kind === 'reply' && !this.detail.hasWork ? { ...said, text: '' } : said);
  }

  note(event: SessionEvent): void {
    if (event.agent) return;
    if (event.kind === 'compaction') this.entries.push({ kind: 'compaction' });
    if (event.kind === 'hook-output' || (event.kind === 'loaded' && event.of === 'skill')) this.#noteLink(event.text);
    if (event.kind === 'tool-call') {
      const command = this.detail.hasWork && event.command ? preview(event.command, COMMAND_CHARACTERS) : undefined;
      const step: Step = {
        kind: 'step',
        callId: event.id,
        tool: event.tool,
        edited: event.action === 'edit' ? event.paths : [],
        command,
      };
      this.entries.push(step);
      const isThrift = /thrift/.test(event.tool) || /thrift\S* (handoff|recall)/.test(event.command ?? '');
      if (isThrift || this.detail.excerptOf) this.#calls.set(event.id, isThrift ? { ...step, tool: 'thrift' } : step);
    }
    if (event.kind !== 'tool-result') return;
    const step = this.#calls.get(event.id);
    this.#calls.delete(event.id);
    // A file or a page that merely holds such a record hands nothing over.
    if (step?.tool === 'thrift') this.#noteLink(event.text);
    else if (step) step.result = this.detail.excerptOf?.(event.text);
  }

  #noteLink(text: string): void {
    const link = linkIn(text);
    if (link) this.entries.push({ kind: 'record', ...link });
  }

  #rewind(id: string): void {
    const at = this.#marks.findLastIndex((mark) => mark.id === id);
    const mark = this.#marks[at];
    if (!mark) return;
    this.entries.length = mark.length;
    this.#marks.length = at + 1;
  }
}

export function entriesOf<Kind extends Entry['kind']>(
  { entries }: Pick<Dialogue, 'entries'>,
  kind: Kind,
): Extract<Entry, { kind: Kind }>[] {
  return entries.filter((entry): entry is Extract<Entry, { kind: Kind }> => entry.kind === kind);
}

export const timeOfEntry = (entry: Entry): number | undefined => ('at' in entry ? entry.at : undefined);

/** When something was last said. */
export function endOf({ entries }: Dialogue): number | undefined {
  return entries.map(timeOfEntry).findLast((at) => at !== undefined);
}

export interface LastTurn {
  state: 'answered' | 'open' | 'interrupted';
  /** What the user said in it. A turn that a notification began has none. */
  messages: Message[];
}

export const isRequest = (entry: Entry): entry is Message => entry.kind === 'typed' && entry.how !== 'setting';

/** Whether the agent has finished with the last thing that it was asked. */
export function lastTurnOf({ entries }: Dialogue): LastTurn {
  const moves = entries.filter((entry) => isRequest(entry) || /^(reply|step|interruption|plan)$/.test(entry.kind));
  const endsTurn = (entry: Entry | undefined, next: Entry | undefined): boolean =>
    entry?.kind === 'reply' && !entry.isInterim && next?.kind !== 'step';
  const last = moves.at(-1);
  if (!last || endsTurn(last, undefined)) return { state: 'answered', messages: [] };

  const messages: Message[] = [];
  for (let at = moves.length - 1; at >= 0 && !endsTurn(moves[at], moves[at + 1]); at--) {
    const move = moves[at] as Entry;
    if (!isRequest(move)) continue;
    messages.unshift(move);
    if (move.how === 'prompt') break;
  }
  return { state: last.kind === 'interruption' ? 'interrupted' : 'open', messages };
}

export function openTasksOf(dialogue: Dialogue): Task[] {
  const list = new Map<string, Task>();
  // Only the context that keeps a list ticks it off, so a handed one is out of date once work has gone on.
  const hasGoneOn = dialogue.entries.some(
    (entry) => !entry.isHanded && (entry.kind === 'tasks' || (entry.kind === 'step' && entry.edited.length > 0)),
  );
  for (const { tasks, isWholeList, isHanded } of entriesOf(dialogue, 'tasks')) {
    if (isHanded && hasGoneOn) continue;
    if (isWholeList) list.clear();
    for (const { id, text, status } of tasks)
      list.set(id, { id, text: text ?? list.get(id)?.text, status: status ?? list.get(id)?.status });
  }
  return [...list.values()].filter(({ text, status }) => text && !/^(completed|deleted|cancelled)$/.test(status ?? ''));
}

export function runningJobsOf(dialogue: Dialogue): string[] {
  const jobs = new Map(entriesOf(dialogue, 'job').map(({ id, text, isHanded }) => [id, isHanded ? undefined : text]));
  return [...jobs.values()].filter((text) => text !== undefined);
}
