// What the user and the agent said to each other, whichever client wrote it down.
import type { TranscriptRecord } from './contents-format.js';

/** The user's own words, or a sub-agent's task. Never a notification, a hook's text, a tool's output or a summary. */
export interface Typed {
  kind: 'typed';
  /** A `setting` is one of the client's own commands, to which the agent does not reply. */
  how: 'prompt' | 'mid-turn' | 'answer' | 'feedback' | 'setting';
  /** A paste stands between PASTE's marks, where the client marks it. */
  text: string;
  /** What an answer answers. */
  question?: string;
  at?: number;
}

export interface Reply {
  kind: 'reply';
  text: string;
  /** The agent went on working after it. */
  isInterim?: boolean;
  at?: number;
}

export interface Task {
  id: string;
  text?: string;
  status?: string;
}

export type Said =
  | Typed
  | Reply
  /** The agent's plan, which the user accepted into a fresh context. */
  | { kind: 'plan'; text: string; at?: number }
  | { kind: 'interruption' }
  /** The tool call failed, or was refused. */
  | { kind: 'failure'; callId: string }
  /** A place that the user can rewind to. */
  | { kind: 'mark'; id: string }
  /** All since that mark was taken back. */
  | { kind: 'rewind'; id: string }
  /** The client carried these messages through its last compaction. */
  | { kind: 'kept'; texts: string[] }
  | { kind: 'tasks'; tasks: Task[]; isWholeList: boolean }
  /** A command or a sub-agent in the background. Without a text, it has ended. */
  | { kind: 'job'; id: string; text?: string }
  | { kind: 'branch'; name: string };

export interface SaidFormat {
  /** A reader for one transcript, to be given each record in order. */
  open(): (record: TranscriptRecord) => Said[];
  /** Whether a line holds nothing but a tool's output or bookkeeping, and so needs no parsing. */
  isBulk?(line: Buffer): boolean;
  /** Its compaction keeps the prompts, as far as it has room. */
  keepsPrompts?: boolean;
  /** The variable in which it gives the session's id to the commands that it runs. */
  sessionVariable?: string;
}

export const PASTE = /<pasted_content id="([^"]{0,40})">\n?(.*?)\n?<\/pasted_content id="\1">/gs;

export const withoutPastes = (text: string): string => text.replace(PASTE, '[a paste]');

/** Opens what Thrift brings back from a transcript. */
export const RECORD_TAG = '<thrift-record';

export function typed(how: Typed['how'], text: string, at: number | undefined, question?: string): Typed[] {
  return text.trim() === '' ? [] : [{ kind: 'typed', how, text: text.trim(), question, at }];
}
