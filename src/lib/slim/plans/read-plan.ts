import { ThriftError } from '../../base/errors.js';
import { isObject } from '../../base/values.js';
import { preview } from '../../text/display.js';
import { jsonValueOf, parseJsonTree } from '../../text/json.js';
import { isBlank, type LineRange, linesIn } from '../../text/markdown.js';
import type { Outline } from '../structure/outline.js';
import { isPlainName } from './names.js';
import { describeLines, type Plan, type PlannedTopic } from './plan.js';

const MAX_TOPICS = 500;
const MAX_CHARACTERS = { when: 200, cues: 1000, item: 200 };
const MAX_LISTED_FAULTS = 10;
const FENCED = /^\s*```\w*\n([\s\S]*?)\n```\s*$/;

function refusal(faults: readonly string[]): ThriftError {
  const more = faults.length > MAX_LISTED_FAULTS ? [`and ${faults.length - MAX_LISTED_FAULTS} more.`] : [];
  const list = [...faults.slice(0, MAX_LISTED_FAULTS), ...more].map((fault) => `\n- ${fault}`).join('');
  return new ThriftError('slim_bad_plan', `The plan was refused, and nothing was changed:${list}`);
}

function parseJson(text: string): unknown {
  const json = FENCED.exec(text)?.[1] ?? text;
  const { fault } = parseJsonTree(json, { disallowComments: true });
  if (fault) throw refusal([`It is ${fault}. thrift slim --brief shows the format.`]);
  return jsonValueOf(json);
}

/** One line that can neither end its comment nor steer a terminal. */
function oneLine(text: string, maxCharacters: number): string {
  let plain = text.slice(0, maxCharacters * 4).replace(/[\p{Cc}\p{Cf}\p{Cs}\s]+/gu, ' ');
  while (/<!--|--!?>/.test(plain)) plain = plain.replace(/<!--|--!?>/g, ' ');
  return [...plain.replace(/ +/g, ' ').trim()].slice(0, maxCharacters).join('');
}

function wordsIn(topic: Record<string, unknown>, warn: (doubt: string) => void): Omit<PlannedTopic, 'name' | 'ranges'> {
  const textsOf = (field: string): string[] => {
    const values: unknown[] = [topic[field] ?? []].flat();
    const texts = values.filter((value) => typeof value === 'string');
    if (texts.length < values.length) warn(`has a "${field}" that is not text, which is ignored.`);
    return texts;
  };
  // Clients take a word after an `@` for a file to import, even in a comment.
  const sentence = (field: 'when' | 'cues'): string | undefined =>
    oneLine(textsOf(field).join(', '), MAX_CHARACTERS[field]).replace(/(?<![A-Za-z\d])@+/g, '') || undefined;
  const list = (field: string): string[] | undefined => {
    const items = textsOf(field).flatMap((text) => oneLine(text, MAX_CHARACTERS.item) || []);
    return items.length > 0 ? items : undefined;
  };
  return {
    when: sentence('when'),
    cues: sentence('cues'),
    paths: list('paths'),
    before: list('before'),
    examples: list('examples'),
  };
}

function rangesIn(given: unknown, lineCount: number, fail: (fault: string) => void): LineRange[] {
  if (!Array.isArray(given)) fail('needs "ranges", such as [[40, 58]].');
  return (Array.isArray(given) ? given : []).flatMap((range: unknown) => {
    const [from, to] = Array.isArray(range) && range.length === 2 ? range : [];
    if (!Number.isInteger(from) || !Number.isInteger(to))
      fail(`has the range ${preview(JSON.stringify(range), 40)}, which is not two line numbers, such as [40, 58].`);
    else if (from > to) fail(`has a range from line ${from} back to line ${to}. Put the first line first.`);
    else if (from < 1 || to > lineCount)
      fail(`names line ${from < 1 ? from : to}, which is outside the file's lines 1 to ${lineCount}.`);
    else return { from, to };
    return [];
  });
}

/** The topic of each line. Headings and blank lines may be named twice. */
function findOverlaps(outline: Outline, plan: Plan, faults: string[]): Map<number, string> {
  const homes = new Map<number, string>();
  const isShared = (line: number): boolean =>
    isBlank(outline.lines[line - 1]) || line <= (outline.sectionAt[line]?.heading?.to ?? 0);
  for (const { name, ranges } of plan) {
    for (const range of ranges) {
      const line = linesIn(range).find((one) => homes.has(one) && !isShared(one));
      const other = homes.get(line ?? 0) === name ? 'another of its own ranges' : `topic "${homes.get(line ?? 0)}"`;
      if (line) faults.push(`Topic "${name}" overlaps ${other} at line ${line}. Name each line once.`);
      if (faults.length > MAX_LISTED_FAULTS) return homes;
      for (const one of linesIn(range)) homes.set(one, name);
    }
  }
  return homes;
}

/** The topic that takes part of a range, and the first line on the far side of the cut. */
export function findCut(
  { lines }: Outline,
  homes: ReadonlyMap<number, string>,
  range: LineRange,
  counts: (line: number) => boolean = () => true,
): { topic: string; line: number } | undefined {
  const [first = 0, ...others] = linesIn(range).filter((line) => !isBlank(lines[line - 1]) && counts(line));
  const line = others.find((one) => homes.get(one) !== homes.get(first));
  return line === undefined ? undefined : { topic: (homes.get(line) ?? homes.get(first)) as string, line };
}

/** @returns the plan, and the doubts that reading it raised. Throws if it cannot be carried out safely. */
export function readPlan(text: string, outline: Outline): { plan: Plan; warnings: string[] } {
  const value = parseJson(text);
  const given = isObject(value) ? value.topics : undefined;
  if (!Array.isArray(given))
    throw refusal(['It must be an object with a list of "topics". thrift slim --brief shows the format.']);
  if (given.length > MAX_TOPICS) throw refusal([`It has ${given.length} topics; the limit is ${MAX_TOPICS}.`]);

  const [faults, warnings]: [string[], string[]] = [[], []];
  const names = new Set<string>();
  const plan = given.map((one: unknown, at): PlannedTopic => {
    const topic = isObject(one) ? one : {};
    const name = typeof topic.name === 'string' ? topic.name.replace(/\.md$/i, '') : '';
    const called = `Topic ${name ? `"${preview(name, 80)}"` : at + 1}`;
    const fail = (fault: string): void => void faults.push(`${called} ${fault}`);
    const ranges = rangesIn(topic.ranges, outline.lines.length, fail);
    const where = ranges[0] ? `(line ${ranges[0].from}) ` : '';
    if (!isPlainName(name)) fail(`${where}needs a name that is a plain file name: letters, digits and hyphens.`);
    else if (names.has(name.toLowerCase()))
      fail(`${where}has the name of an earlier topic. Rename it, or join their ranges.`);
    names.add(name.toLowerCase());
    return { name, ranges, ...wordsIn(topic, (doubt) => warnings.push(`${called} ${doubt}`)) };
  });
  if (faults.length > 0) throw refusal(faults);

  const homes = findOverlaps(outline, plan, faults);
  const { fences, tables, toolBlocks, comments } = outline.spans;
  const wholes = {
    'a code fence': fences,
    'a table': tables,
    "another tool's block": toolBlocks,
    'a comment': comments,
  };
  for (const [what, ranges] of Object.entries(wholes)) {
    for (const range of ranges) {
      const cut = findCut(outline, homes, range);
      if (cut)
        faults.push(
          `Topic "${cut.topic}" cuts through ${what} at line ${cut.line}. Take all or none of ${describeLines(range)}.`,
        );
    }
  }
  if (faults.length > 0) throw refusal(faults);
  return { plan, warnings };
}
