// Reads a topic back into the runs that slim wrote, with whatever was edited since.
import { isBlank, parseMarkdown } from '../../text/markdown.js';
import { type Directive, directiveIn, type TopicWords, wordsOf } from '../../topics/topic-file.js';
import { definedLabel, findSpans } from '../structure/spans.js';
import { type Place, placeIn } from './place.js';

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
  const document = parseMarkdown(text);
  const { codeLines } = findSpans(document);
  const runs: ReadRun[] = [];
  let lines: string[] = [];
  const last = document.lines.findLastIndex((line) => placeIn(line));
  for (const [at, line] of document.lines.entries()) {
    // A fence that is never closed would hide the last one.
    const place = codeLines.has(at + 1) && at !== last ? undefined : placeIn(line);
    if (place) {
      runs.push({ topic, place, lines: withoutOuterBlanks(lines) });
      lines = [];
    } else lines.push(line);
  }

  const lastRun = runs.at(-1);
  if (!lastRun) return { runs: [{ topic, lines: withoutOuterBlanks(lines) }], planned: {} };
  const planned: Directive[] = [];
  let footerEnd = 0;
  for (const [at, line] of lines.entries()) {
    const [directive, label] = [directiveIn(line), definedLabel(line)];
    if (directive && PLANNED.includes(directive.name)) planned.push(directive);
    else if (isBlank(line)) continue;
    else if (label === undefined || !isDefined(label)) break;
    footerEnd = at + 1;
  }
  // What was appended to the file goes on with its last run.
  const appended = lines.slice(footerEnd);
  lastRun.lines = withoutOuterBlanks([...lastRun.lines, ...appended]);
  return { runs, planned: wordsOf(planned) };
}
