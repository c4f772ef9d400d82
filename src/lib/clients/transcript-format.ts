// What a transcript tells, whichever client wrote it. A reader takes the kinds of event it knows and ignores the rest.
import { type Environment, parseJsonObject } from '../base/values.js';
import { linesBackwards } from '../disk/lines.js';

/** Tokens as a provider bills them. The five kinds do not overlap: `input` is the uncached part of the prompt. */
export type BilledTokens = Record<'input' | 'cacheRead' | 'cacheWrite5m' | 'cacheWrite1h' | 'output', number>;

/** One request that the model answered. A client may record it several times, under one id. */
export interface Usage {
  kind: 'usage';
  /** The whole input, cached or not. */
  promptTokens: number;
  billed: BilledTokens;
  id?: string;
  at?: number;
  model?: string;
  /** As the client asked for it, which may also say which window. */
  requestedModel?: string;
  windowTokens?: number;
  cacheLifetime?: '5m' | '1h';
  speed?: 'fast';
  isSubAgent?: boolean;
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
  /** What one record tells by itself, which is all that hooks need. `Contents` builds on it. */
  eventsOf(record: Record<string, unknown>): TranscriptEvent[];
  /** Text that every line with such an event holds. Most bytes are tool results, which then need no parsing. */
  markers: Partial<Record<TranscriptEvent['kind'], string>>;
  /** The window to assume where no record states one. */
  windowTokens(model: string | undefined, env: Environment): number;
  /** What the user types to compact. */
  compactCommand: string;
  subAgentFile?(sessionFile: string, subAgentId: string): string;
}

/** Only lines that hold one of these are parsed. */
type Markers = readonly (string | undefined)[];

function eventsIn(line: Buffer, format: TranscriptFormat, markers: Markers): TranscriptEvent[] {
  const record = markers.some((marker) => marker && line.includes(marker)) && parseJsonObject(line.toString().trim());
  return record ? format.eventsOf(record) : [];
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
