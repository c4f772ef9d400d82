import type { MeterRow } from '../meter/rows.js';
import type { Floor } from '../search/rank.js';
import type { Scope } from '../store/record.js';
import type { SliceFormat } from './formats.js';
import type { Recall } from './recall.js';
import type { Caller } from './visibility.js';

export const DEFAULT_BUDGET_TOKENS = 2000;
export const DEFAULT_AGENT_ID = 'default';

/** What to look for, and where. */
export interface Selection extends Caller {
  /** Without one: pinned memories, then the newest. */
  task?: string;
  /** Only memories with any of these. Pinned ones are exempt. */
  tags?: readonly string[];
  floor?: Floor;
  /** For browsing: a pinned memory must match like any other. */
  ignorePins?: boolean;
  /** Without a task, these come right after the pinned memories. */
  favour?: { tags?: readonly string[]; scopes?: readonly Scope[] };
  /** Hooks leave the clients' own instruction files alone. */
  skipInstructionFiles?: boolean;
  /** Real paths of files that the caller's context already holds. Their text is neither returned nor in the baseline. */
  loadedFiles?: readonly string[];
  /** The `fingerprints` of earlier recalls into the same context, which are not returned again. */
  alreadyHeld?: ReadonlySet<string>;
  /** How long indexing may take. What is not indexed by then is left out, and the next call carries on. */
  indexingMs?: number;
}

export interface RecallRequest extends Selection {
  budgetTokens: number;
  maxCharacters?: number;
  /** The most pieces to return. */
  limit?: number;
  /** How the surface emits the slice. The budget holds for exactly that text. */
  format?: SliceFormat;
  explain?: boolean;
  /** Fields for the meter row. */
  receipt: Pick<MeterRow, 'via' | 'contextId' | 'mode' | 'taskId' | 'outcome' | 'synthetic'>;
  /** `when-injected` is for hooks, whose silence is no run. `cost-only` is for search, which claims no saving. */
  metering?: 'always' | 'when-injected' | 'cost-only' | 'never';
  /** All that enters the context, if that is more than the slice: a reply's envelope, a client's label. */
  chargedTokens?: (result: Recall) => number;
}
