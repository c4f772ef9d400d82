// Reads a topic back into the runs that slim wrote, with whatever was edited since.
import { type Directive, findDirectives } from '../../text/directives.js';
import { isBlank, linesIn } from '../../text/markdown.js';
import { type TopicWords, wordsOf } from '../../topics/topic-file.js';
import { definedLabel } from '../structure/spans.js';
import { type Place, placeOf } from './place.js';

export interface ReadRun {
  /** The topic's path. */
  topic: string;
  /** Absent if its comment is gone. It then belongs at the end. */
  place?: Place;
  lines: string[];
}

export interface ReadTopic {
  runs: ReadRun[];
  /** What a plan said of it: the comments below its last place, which were never in the file. */
  planned: TopicWords;
}

const PLANNED = ['when', 'cues', 'paths', 'before'];

export function withoutOuterBlanks(lines: readonly string[]): string[] {
  const isText = (line: string): boolean => !isBlank(line);
  return lines.slice(Math.max(0, lines.findIndex(isText)), lines.findLastIndex(isText) + 1);
}

/** @param isDefined whether the core has this link definition, which the topic then only borrows. */
export function readRuns(topic: string, text: string, isDefined: (label: string) => boolean): ReadTopic {
  const lines = text.split('\n');
  const directives = findDirectives(lines);
  const runs: ReadRun[] = [];
  let end = 0;
  for (const place of directives.filter(({ name }) => name === 'place')) {
    runs.push({ topic, place: placeOf(place), lines: withoutOuterBlanks(lines.slice(end, place.from - 1)) });
    end = place.to;
  }

  const lastRun = runs.at(-1);
  if (!lastRun) return { runs: [{ topic, lines: withoutOuterBlanks(lines) }], planned: {} };
  const planned: Directive[] = [];
  const candidates = directives.filter(({ name }) => PLANNED.includes(name));
  for (const line of linesIn({ from: end + 1, to: lines.length })) {
    const written = lines[line - 1] ?? '';
    if (line <= end || isBlank(written)) continue;
    const here = candidates.filter(({ from }) => from === line);
    const label = definedLabel(written);
    if (here.length === 0 && (label === undefined || !isDefined(label))) break;
    planned.push(...here);
    end = here[0]?.to ?? line;
  }
  // What was appended to the file goes on with its last run.
  lastRun.lines = withoutOuterBlanks([...lastRun.lines, ...lines.slice(end)]);
  return { runs, planned: wordsOf(planned) };
}
