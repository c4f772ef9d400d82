import type { MeterRow } from '../../accounting/meter/rows.js';
import type { Deadline } from '../../base/deadline.js';
import type { Floor } from '../index/floor.js';
import type { IndexedPiece } from '../index/indexed-piece.js';
import type { Scope } from '../store/record.js';
import type { SliceFormat } from './formats.js';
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
  /** A further test of relevance, for a caller that knows more than the task's words. */
  accepts?: (piece: IndexedPiece) => boolean;
  /** Without a task, these come right after the pinned memories: the tags, then each scope in turn. */
  favour?: { tags?: readonly string[]; scopes?: readonly Scope[] };
  /** Hooks leave the clients' own instruction files alone. */
  skipInstructionFiles?: boolean;
  /** Leaves out what `slim` moved, which is worth its tokens only when a task calls for it. */
  skipTopics?: boolean;
  /** Sources that the caller delivers itself, by their names. */
  skipFiles?: readonly string[];
  /** Real paths of files that the caller's context already holds. Their text is neither returned nor in the baseline. */
  loadedFiles?: readonly string[];
  /** Text in the same context, which is not returned again: earlier recalls' `fingerprints`, or `lineFingerprints`. */
  alreadyHeld?: ReadonlySet<string>;
  /** What is not indexed by then is left out, and the next call carries on. */
  indexingDeadline?: Deadline;
}

export interface RecallRequest extends Selection {
  budgetTokens: number;
  maxCharacters?: number;
  /** The most pieces to return. */
  limit?: number;
  /** How the surface emits the slice. The budget holds for exactly that text. */
  format?: SliceFormat;
  /** Ends the slice, within the budget. It may be all there is. It is told how many relevant pieces found no room. */
  footer?: (leftOutPieces: number) => string;
  explain?: boolean;
  /** Fields for the meter row. */
  receipt: Pick<MeterRow, 'via' | 'contextId' | 'mode' | 'taskId' | 'outcome' | 'synthetic'>;
  /** `when-injected` is for hooks, whose silence is no run. `cost-only` is for search, which claims no saving. */
  metering?: 'always' | 'when-injected' | 'cost-only' | 'never';
}
