import { lazyPackage } from '../../base/package.js';
import { isBlank, parseMarkdown } from '../../text/markdown.js';
import { findIndex } from '../../topics/topic-index.js';
import { findSpans } from '../structure/spans.js';
import { fingerprintOf, type RecordedLine } from './origins.js';

/** A line of the core or a topic, as it stands now, that is neither blank nor part of the index. */
export interface TracedLine {
  text: string;
  /** Absent for the core. */
  topic?: string;
  /** The line above it in the same file, unless the index is between them. */
  above?: TracedLine;
  blanksAbove: string[];
  /** 0 unless it is a heading. */
  level: number;
  isCode: boolean;
  followsIndex: boolean;
  /** The number of the original line that it is, or that it replaces. */
  origin?: number;
  isChanged: boolean;
}

const diff = lazyPackage<typeof import('diff')>('diff');
/** Beyond this, lining up takes too long. The lines are then all carried along as changed. */
const MAX_EDITS = 5000;

export function readLines(text: string, topic?: string): TracedLine[] {
  const document = parseMarkdown(text);
  const code = findSpans(document).codeLines;
  const levels = new Map(document.sections.map(({ heading, level }) => [heading?.from, level]));
  const index = topic === undefined ? findIndex(document.lines) : undefined;
  const lines: TracedLine[] = [];
  let blanksAbove: string[] = [];
  let above: TracedLine | undefined;
  let followsIndex = false;
  for (const [at, line] of document.lines.entries()) {
    if (isBlank(line)) {
      blanksAbove.push(line);
      continue;
    }
    if (index?.positions.has(at)) {
      followsIndex = true;
      above = undefined;
    } else {
      const [level, isCode] = [levels.get(at + 1) ?? 0, code.has(at + 1)];
      above = { text: line, topic, above, blanksAbove, level, isCode, followsIndex, isChanged: true };
      lines.push(above);
    }
    blanksAbove = [];
  }
  return lines;
}

/** The positions of the lines that are the same in both, in order. */
function commonLines(before: readonly string[], after: readonly string[]): [number, number][] {
  // Lines that only one side has cannot match, and leaving them out keeps a rewritten file quick.
  const shared = (own: readonly string[], other: ReadonlySet<string>): number[] =>
    [...own.keys()].filter((at) => other.has(own[at] ?? ''));
  const [left, right] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const changes = diff().diffArrays(
    left.map((at) => before[at]),
    right.map((at) => after[at]),
    { maxEditLength: MAX_EDITS },
  );
  const pairs: [number, number][] = [];
  let [inLeft, inRight] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    for (let step = 0; step < count && !added && !removed; step++) {
      pairs.push([left[inLeft + step] ?? 0, right[inRight + step] ?? 0]);
    }
    if (!added) inLeft += count;
    if (!removed) inRight += count;
  }
  return pairs;
}

/**
 * Takes new lines for edits of the lines that they stand in place of, a heading only for a heading.
 * An edit also replaces a line's copies in other files, so it counts as one only if the text below is untouched.
 */
function pairEdits(gone: readonly RecordedLine[], added: readonly TracedLine[], repeated: ReadonlySet<number>): void {
  const isHeading = (line: RecordedLine): boolean => line.fingerprint.startsWith('#');
  let next = 0;
  for (const line of added) {
    // A sub-item or a wrapped line that was added stays with the line above it.
    if (added.length > gone.length && line !== added[0] && /^\s/.test(line.text)) continue;
    const at = line.level > 0 ? gone.findIndex((old, other) => other >= next && isHeading(old)) : next;
    const old = gone[at];
    if (old && isHeading(old) === line.level > 0) {
      next = at + 1;
      if (!repeated.has(old.origin) || next === gone.length) line.origin = old.origin;
    }
    // What stands under a new heading is new too.
    if (line.level > 0 && line.origin === undefined) return;
  }
}

/** Sets each line's origin. `repeated` holds the origins that were written to more than one file. */
export function trace(
  lines: readonly TracedLine[],
  recorded: readonly RecordedLine[],
  repeated: ReadonlySet<number>,
): void {
  const pairs = commonLines(
    recorded.map(({ fingerprint }) => fingerprint.slice(1)),
    lines.map(({ text }) => fingerprintOf(text)),
  );
  let [nextRecorded, nextLine] = [0, 0];
  for (const [recordedAt, lineAt] of [...pairs, [recorded.length, lines.length] as const]) {
    const added = lines.slice(nextLine, lineAt).filter(({ followsIndex }) => !followsIndex || lineAt < lines.length);
    pairEdits(recorded.slice(nextRecorded, recordedAt), added, repeated);
    const line = lines[lineAt];
    if (line) Object.assign(line, { origin: recorded[recordedAt]?.origin, isChanged: false });
    nextRecorded = recordedAt + 1;
    nextLine = lineAt + 1;
  }
}
