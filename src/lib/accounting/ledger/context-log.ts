// What one context has been given so far. Hooks and the MCP server both add to it, so it is a file of appended
// lines. It holds fingerprints and counts, never memory text, and it is disposable: a damaged line reads as none.
import fs from 'node:fs';
import path from 'node:path';
import { isCount, isObject, parseJsonObject } from '../../base/values.js';
import { appendLines, statOrNothing } from '../../disk/files.js';
import { hashText } from '../../text/fingerprint.js';

export interface ContextKey {
  sessionId: string;
  /** The instance of a sub-agent, which has a context of its own. */
  subAgentId?: string;
}

/** What the client had loaded when the context began. It does not read those files again until the next one. */
export interface Opening {
  /** Real paths. */
  loadedFiles: string[];
  /** Those of them that were slimmed then, from the project's root. */
  slimmedFiles: string[];
  /** Changes when anything is slimmed or restored. */
  slimStamp: string;
}

export interface ContextLogEntry {
  /** A new context begins under the same ids, as after a compaction. */
  restart?: true;
  opening?: Opening;
  /** Fingerprints of text that entered the context. */
  held?: string[];
  /** Names for things that happen once in a context. */
  done?: string[];
  /** What hooks pushed after the context's start, and how much of that came from topics. */
  pushedTokens?: number;
  topicTokens?: number;
  /** What `slim` keeps out of the context, less all that Thrift costs by standing there. */
  sparedTokens?: number;
  /** How far the transcript has been checked. Kept only where no hook reports compactions. */
  seenBytes?: number;
  /** The session hook's budget, which other hooks cannot see. It outlasts a restart. */
  openingBudgetTokens?: number;
  /** The same for the hook that opens a sub-agent, once one has started. */
  subAgentBudgetTokens?: number;
  /** Whether the next prompt is to bring one. A restart makes it so. */
  isOpeningDue?: boolean;
}

const strings = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
const amount = (value: unknown): number => (Number.isSafeInteger(value) ? (value as number) : 0);

function linesOf(file: string | undefined): string[] {
  try {
    return file && statOrNothing(file)?.isFile() ? fs.readFileSync(file, 'utf8').split('\n') : [];
  } catch {
    // Saving will fail too, and say why.
    return [];
  }
}

export const contextLogFolder = (home: string): string => path.join(home, 'contexts');

/** As it stands in meter rows. */
export const contextIdOf = ({ sessionId, subAgentId }: ContextKey): string =>
  subAgentId ? `${sessionId}/${subAgentId}` : sessionId;

/** The sum of a context's entries. Without a file it lasts as long as the process. */
export class ContextLog {
  opening: Opening | undefined;
  readonly held = new Set<string>();
  readonly done = new Set<string>();
  pushedTokens = 0;
  topicTokens = 0;
  sparedTokens = 0;
  seenBytes: number | undefined;
  openingBudgetTokens: number | undefined;
  subAgentBudgetTokens: number | undefined;
  isOpeningDue = true;
  private unsaved: ContextLogEntry[] = [];

  constructor(readonly file?: string) {
    for (const line of linesOf(file)) this.apply((line && parseJsonObject(line)) || {});
  }

  /** Named like the hooks' other state, so that the same sweep removes it when it is old. */
  static fileOf(home: string, key: ContextKey): string {
    return path.join(contextLogFolder(home), `session-${hashText(contextIdOf(key))}.state.json.lines`);
  }

  add(entry: ContextLogEntry): void {
    this.apply(entry);
    this.unsaved.push(entry);
  }

  /** True the first time that it is asked about `name`. */
  isFirst(name: string): boolean {
    if (this.done.has(name)) return false;
    this.add({ done: [name] });
    return true;
  }

  save(): void {
    const lines = this.unsaved.splice(0).map((entry) => JSON.stringify(entry));
    if (this.file && lines.length > 0) appendLines(this.file, lines);
  }

  private apply(entry: Partial<Record<keyof ContextLogEntry, unknown>>): void {
    const { restart, opening } = entry;
    const { file, unsaved, openingBudgetTokens, subAgentBudgetTokens } = this;
    if (restart) Object.assign(this, new ContextLog(), { file, unsaved, openingBudgetTokens, subAgentBudgetTokens });
    if (isCount(entry.openingBudgetTokens)) this.openingBudgetTokens = entry.openingBudgetTokens;
    if (isCount(entry.subAgentBudgetTokens)) this.subAgentBudgetTokens = entry.subAgentBudgetTokens;
    if (isObject(opening)) {
      this.opening = {
        loadedFiles: strings(opening.loadedFiles),
        slimmedFiles: strings(opening.slimmedFiles),
        slimStamp: String(opening.slimStamp),
      };
    }
    for (const fingerprint of strings(entry.held)) this.held.add(fingerprint);
    for (const name of strings(entry.done)) this.done.add(name);
    this.pushedTokens += amount(entry.pushedTokens);
    this.topicTokens += amount(entry.topicTokens);
    this.sparedTokens += amount(entry.sparedTokens);
    if (typeof entry.isOpeningDue === 'boolean') this.isOpeningDue = entry.isOpeningDue;
    if (isCount(entry.seenBytes)) this.seenBytes = entry.seenBytes;
  }
}
