// What a transcript tells, whichever client wrote it. A reader takes the kinds of event it knows and ignores the rest.
import { type Environment, parseJsonObject } from '../base/values.js';
import { linesBackwards, linesForwards } from '../disk/lines.js';

/** One request that the model answered. A client may record it several times, under one id. */
export interface Usage {
  kind: 'usage';
  /** The whole input, cached or not. */
  promptTokens: number;
  id?: string;
  at?: number;
  model?: string;
  /** As the client asked for it, which may also say which window. */
  requestedModel?: string;
  windowTokens?: number;
  cacheLifetime?: '5m' | '1h';
  speed?: 'fast';
  isSubAgent?: boolean;
  cwd?: string;
}

export type TranscriptEvent =
  | Usage
  | { kind: 'compaction'; isSubAgent?: boolean }
  | { kind: 'reply' }
  /** Text that hooks can write: what they add to a prompt or at another moment, and a sub-agent's task. */
  | { kind: 'added'; text: string; by: 'prompt-hook' | 'hook' | 'task' };

export interface ContextWindow {
  windowTokens: number;
  /** Where the client compacts by itself, if that is known. */
  compactsAtTokens?: number;
}

export interface TranscriptFormat {
  /** The client's one parser. */
  eventsOf(record: Record<string, unknown>): TranscriptEvent[];
  /** Text that every line with such an event holds. Most bytes are tool results, which then need no parsing. */
  markers: Partial<Record<TranscriptEvent['kind'], string>>;
  /** The window to assume where no record states one. */
  windowTokens(model: string | undefined, env: Environment): number;
  compactsAtTokens?(model: string | undefined, windowTokens: number, env: Environment): number | undefined;
  /** What the user types to compact. */
  compactCommand: string;
  subAgentFile?(sessionFile: string, subAgentId: string): string;
}

export interface TranscriptFile {
  path: string;
  /** Set for a sub-agent's own transcript. */
  agentType?: string;
  /** A file's name may not settle which project it is of. The folder that its first request names does. */
  isOfProject(cwd: string | undefined): boolean;
}

/** Only lines that hold one of these are parsed. */
type Markers = readonly (string | undefined)[];

function eventsIn(line: Buffer, format: TranscriptFormat, markers: Markers): TranscriptEvent[] {
  const record = markers.some((marker) => marker && line.includes(marker)) && parseJsonObject(line.toString().trim());
  return record ? format.eventsOf(record) : [];
}

/** Damaged lines are passed over. */
export function* eventsForwards(file: string, format: TranscriptFormat, markers: Markers): Generator<TranscriptEvent> {
  for (const line of linesForwards(file)) yield* eventsIn(line, format, markers);
}

/** Last first, from the lines that end after `afterBytes` and by `toBytes`. */
export function* eventsBackwards(
  file: string,
  format: TranscriptFormat,
  markers: Markers,
  toBytes: number,
  afterBytes = 0,
): Generator<TranscriptEvent & { endBytes: number }> {
  for (const { bytes, endBytes } of linesBackwards(file, toBytes)) {
    if (endBytes <= afterBytes) return;
    for (const event of eventsIn(bytes, format, markers).reverse()) yield { ...event, endBytes };
  }
}
