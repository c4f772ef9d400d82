import path from 'node:path';
import { appendLines } from '../../disk/files.js';
import type { Project, ProjectRef } from '../../disk/project.js';
import type { Cause, MeteredPiece, MeteredTopic } from './grounds.js';

export type BudgetPressure = 'none' | 'low' | 'high';

/** One line of meter.jsonl. The format is thrift-memory 0.0.7's, extended only by optional fields. */
export interface MeterRow {
  at: number;
  agentId: string;
  injectedTokens: number;
  baselineTokens: number;
  savedTokens: number;
  /** The surface: `cli`, `mcp`, `library`, `session-start`, `proxy` and so on. 0.0.7 leaves it out for MCP. */
  via?: string;
  /** A `ledger` row only moves the net figure. It is not a run, and its three token counts are 0. */
  kind?: 'ledger';
  /** What this row adds to `netSavedTokens`: negative for text put into a context, positive for text kept out. */
  netTokens?: number;
  /** What `netTokens` is made of, where it is more than the text of a recall. */
  netItems?: Record<string, number>;
  /** The conversation that received the text, where it is known. */
  contextId?: string;
  project?: ProjectRef;
  /** The id of the client, such as `claude-code`. */
  client?: string;
  /** The control that let this recall have nothing. It saves nothing, so its three token counts are 0. */
  withheld?: string;
  budgetPressure?: BudgetPressure;
  /** The full ids of stored memories, and `path:from-to` for pieces of files. */
  memoryIds?: string[];
  /** Why each of the best pieces and topics was sent or left out. */
  pieces?: MeteredPiece[];
  topics?: MeteredTopic[];
  cause?: Cause;
  /** The client's transcript, where a cause's words can be found. */
  transcript?: string;
  /** A context began with this row: `startup`, `clear`, `compact` and so on. `loaded` names its slimmed files. */
  began?: string;
  loaded?: string[];
  mode?: 'full' | 'thin';
  taskId?: string;
  outcome?: string;
  synthetic?: boolean;
}

/** A worktree's rows name the main checkout, which outlasts it. */
export function meteredProject({ id, origin, path: folder, gitFolder }: Project): ProjectRef {
  return { id, origin, path: gitFolder && path.basename(gitFolder) === '.git' ? path.dirname(gitFolder) : folder };
}

/** One appending write needs no lock, and a receipt is not worth a flush to disk. */
export function appendMeterRow<Row extends MeterRow>(meterPath: string, row: Row): void {
  appendLines(meterPath, [JSON.stringify(row)]);
}
