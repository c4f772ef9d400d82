// What one context has been given so far. Hooks and the MCP server both add to it, so it is a file of appended
// changes. It holds fingerprints, names and counts, never text, and it is disposable: a damaged line reads as none.
import fs from 'node:fs';
import path from 'node:path';
import { isCount, isObject, parseJsonObject, textOf } from '../base/values.js';
import { appendLines, statOrNothing } from '../disk/files.js';
import { hashText } from '../text/fingerprint.js';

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
  /** A sub-agent's type, which its compaction may not name again. */
  agentType?: string;
}

// Each field of `ContextState` stands in one of these lists, which says what a change does to it.
/** A change adds members. */
const SETS = [
  'held',
  'namedTopics',
  'deniedTopics',
  'meteredTopics',
  'enteredPackages',
  'creditedPackages',
  'readFolders',
  'activities',
  'chargedSchemas',
  'chargedCalls',
  'chargedSlices',
] as const;
/** A change adds an amount. */
const TOTALS = ['pushedTokens', 'topicTokens', 'sparedTokens'] as const;
/** A change replaces the value. */
const COUNTS = ['seenBytes', 'openingBudgetTokens', 'subAgentBudgetTokens'] as const;
const FLAGS = ['isFork', 'isUnderWay', 'hasReplayed', 'isOpeningDue', 'hasHadOpening'] as const;

type SetName = (typeof SETS)[number];
type ValueName = (typeof TOTALS | typeof COUNTS | typeof FLAGS)[number];

export type StateChange = Partial<Record<SetName, readonly string[]> & Pick<ContextState, ValueName | 'opening'>> & {
  /** A new context begins under the same ids, as after a compaction. */
  restart?: true;
};

const strings = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];

function linesOf(file: string | undefined): string[] {
  try {
    return file && statOrNothing(file)?.isFile() ? fs.readFileSync(file, 'utf8').split('\n') : [];
  } catch {
    // Saving will fail too, and say why.
    return [];
  }
}

/** Thrift 0.2.0 wrote these fields as one list of keys. A session may have begun under it. */
function changeFromKeys(keys: readonly string[]): StateChange {
  const matching = (pattern: RegExp): string[] => keys.flatMap((key) => pattern.exec(key)?.[1] ?? []);
  return {
    namedTopics: matching(/^named:(.*\.md)$/),
    deniedTopics: matching(/^named:(.*) denied$/),
    meteredTopics: matching(/^topic:(.*)/),
    enteredPackages: matching(/^entered:(.*)/),
    readFolders: matching(/^folder:(.*)/),
    activities: matching(/^(commit|pull-request)$/),
    chargedSchemas: matching(/^schema:(.*)/),
    chargedCalls: matching(/^call:(.*)/),
    chargedSlices: matching(/^slice:(.*)/),
    isFork: keys.includes('fork') || undefined,
    hasReplayed: keys.includes('replay') || undefined,
    hasHadOpening: keys.includes('opening-slice') || undefined,
  };
}

export const contextsFolder = (home: string): string => path.join(home, 'contexts');

/** As it stands in meter rows. */
export const contextIdOf = ({ sessionId, subAgentId }: ContextKey): string =>
  subAgentId ? `${sessionId}/${subAgentId}` : sessionId;

/** The sum of a context's changes. Without a file it lasts as long as the process. */
export class ContextState {
  opening: Opening | undefined;
  /** Fingerprints of text that entered the context. */
  readonly held = new Set<string>();
  /** Paths of the topics that were named in a line, that held a command back, and whose text the meter has seen. */
  readonly namedTopics = new Set<string>();
  readonly deniedTopics = new Set<string>();
  readonly meteredTopics = new Set<string>();
  /** Absolute folders. A client loads a package's instructions once a file there is opened, so its topics stay in reach. */
  readonly enteredPackages = new Set<string>();
  /** Those of them whose saving was credited, if the client loaded their instructions. */
  readonly creditedPackages = new Set<string>();
  /** From the project's root. Only the first read in a folder brings the memories about it. */
  readonly readFolders = new Set<string>();
  /** Those whose rules were looked up, such as `commit`. */
  readonly activities = new Set<string>();
  /** What must not be charged twice: tools' names, tool calls' ids, and fingerprints of a fork's own slices. */
  readonly chargedSchemas = new Set<string>();
  readonly chargedCalls = new Set<string>();
  readonly chargedSlices = new Set<string>();
  /** What hooks pushed after the context's start. */
  pushedTokens = 0;
  /** What topics have cost, pushed or opened. */
  topicTokens = 0;
  /** What `slim` keeps out of the context, less all that Thrift costs by standing there. */
  sparedTokens = 0;
  /** How far the transcript has been checked. Kept only where no hook reports compactions. */
  seenBytes: number | undefined;
  /** The budgets of the hooks that open a session and a sub-agent, which other hooks cannot see. They outlast a restart. */
  openingBudgetTokens: number | undefined;
  subAgentBudgetTokens: number | undefined;
  isFork = false;
  /** The conversation has had its first task, perhaps before a compaction. It outlasts a restart. */
  isUnderWay = false;
  /** The transcript has been searched for slices that no hook of this context pushed, or can hold none. */
  hasReplayed = false;
  /** For a client whose opening slice comes with a prompt: whether the next one brings it, and whether one has. */
  isOpeningDue = true;
  hasHadOpening = false;
  #unsaved: StateChange[] = [];

  constructor(readonly file?: string) {
    for (const line of linesOf(file)) this.#apply((line && parseJsonObject(line)) || {});
  }

  /** Named like the hooks' other state, so that the same sweep removes it when it is old. */
  static fileOf(home: string, key: ContextKey): string {
    return path.join(contextsFolder(home), `session-${hashText(contextIdOf(key))}.state.json.lines`);
  }

  add(change: StateChange): void {
    this.#apply(change);
    this.#unsaved.push(change);
  }

  /** Adds `member` to a set, and says whether it was new there. */
  addNew(set: SetName, member: string): boolean {
    if (this[set].has(member)) return false;
    this.add({ [set]: [member] });
    return true;
  }

  save(): void {
    const lines = this.#unsaved.splice(0).map((change) => JSON.stringify(change));
    if (this.file && lines.length > 0) appendLines(this.file, lines);
  }

  #apply(change: Record<string, unknown>): void {
    const { restart, opening, done } = change;
    const { file, openingBudgetTokens, subAgentBudgetTokens, isUnderWay } = this;
    if (restart)
      Object.assign(this, new ContextState(), { file, openingBudgetTokens, subAgentBudgetTokens, isUnderWay });
    if (done) this.#apply(changeFromKeys(strings(done)));
    if (isObject(opening)) {
      this.opening = {
        loadedFiles: strings(opening.loadedFiles),
        slimmedFiles: strings(opening.slimmedFiles),
        slimStamp: String(opening.slimStamp),
        agentType: textOf(opening.agentType),
      };
    }
    for (const name of SETS) for (const member of strings(change[name])) this[name].add(member);
    for (const name of TOTALS) if (Number.isSafeInteger(change[name])) this[name] += change[name] as number;
    for (const name of COUNTS) if (isCount(change[name])) this[name] = change[name];
    for (const name of FLAGS) if (typeof change[name] === 'boolean') this[name] = change[name];
  }
}
