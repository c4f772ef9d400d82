import type { LineRange } from '../../text/markdown.js';
import type { TopicWords } from '../../topics/topic-file.js';

export interface PlannedTopic extends TopicWords {
  /** Its file's name, without `.md`. */
  name: string;
  ranges: LineRange[];
  /** Prompts that should bring it. They become cases, and are no part of the topic. */
  examples?: string[];
}

/** What moves where. A line that no topic names stays in the core. The rules, an agent and an earlier slim each give one. */
export type Plan = readonly PlannedTopic[];

/** Joins line numbers, in any order, into the fewest ranges. */
export function rangesOf(lines: Iterable<number>): LineRange[] {
  const ranges: LineRange[] = [];
  for (const line of [...lines].sort((one, other) => one - other)) {
    const last = ranges.at(-1);
    if (last && line <= last.to + 1) last.to = line;
    else ranges.push({ from: line, to: line });
  }
  return ranges;
}

export const describeLines = ({ from, to }: LineRange): string =>
  from === to ? `line ${from}` : `lines ${from} to ${to}`;
