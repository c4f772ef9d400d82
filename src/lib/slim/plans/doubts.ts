// What a maintainer should look at in a plan that is obeyed all the same.
import { grouped } from '../../base/values.js';
import { formatCount, plural, preview } from '../../text/display.js';
import { linesIn } from '../../text/markdown.js';
import { countTokens } from '../../text/tokens.js';
import { readTopicFile } from '../../topics/topic-file.js';
import type { Layout } from '../layout/lay-out.js';
import { UNDER_BINDING_HEADING } from '../rules/judge.js';
import { FOR_EVERY_TASK, SAFETY_RULE } from '../rules/statements.js';
import type { Verdict } from '../rules/verdicts.js';
import type { Outline } from '../structure/outline.js';
import { findTies, fixedLines, type Unit } from '../structure/units.js';
import type { Plan } from './plan.js';
import { findCut } from './read-plan.js';

const MAX_WHEN_WORDS = 12;
const TOPIC_TOKENS = { least: 30, most: 1000 };
/** A prohibition on the topic's own subject belongs with it. */
const REASONS_TO_STAY = [FOR_EVERY_TASK, UNDER_BINDING_HEADING, SAFETY_RULE];

function* doubtsOnTopics(plan: Plan, { topics }: Layout): Generator<[string, string]> {
  for (const { name } of plan) {
    const topic = topics.find((one) => one.name === name);
    if (!topic) {
      yield [name, 'takes no text, so it is left out'];
      continue;
    }
    const tokens = countTokens(readTopicFile(topic.text).text);
    if (!topic.words.when) yield [name, 'has no "when", so its line in the index gives its headings instead'];
    else if (topic.words.when.split(' ').length > MAX_WHEN_WORDS)
      yield [name, `has a "when" of over ${MAX_WHEN_WORDS} words, which every request pays for`];
    if (tokens < TOPIC_TOKENS.least) yield [name, 'is so small that it would cost less in the core'];
    if (tokens > TOPIC_TOKENS.most)
      yield [name, `has ${formatCount(tokens)} tokens, and an agent reads them all whenever it opens the topic`];
  }
}

function* doubtsOnLines(
  outline: Outline,
  { homes }: Layout,
  judgements: ReadonlyMap<Unit, Verdict>,
): Generator<[string, string]> {
  const blocks = outline.sections.flatMap((section) => section.blocks);
  const text = new Set(blocks.filter(({ kind }) => kind !== 'directive' && kind !== 'rule').flatMap(linesIn));
  const wholes = [
    ...findTies(outline).map((tie) => ({ ...tie, what: tie.bond })),
    ...blocks.map((block) => ({ ...block, what: block.kind === 'item' ? 'a list item' : 'a block' })),
  ];
  const seen = new Set<number>();
  for (const whole of wholes) {
    const cut = findCut(outline, homes, whole, (line) => text.has(line));
    if (cut && !seen.has(cut.line)) yield [cut.topic, `cuts through ${whole.what} at line ${cut.line}`];
    seen.add(cut?.line ?? 0);
  }

  const fixed = fixedLines(outline);
  for (const [line, what] of fixed) {
    const topic = homes.get(line);
    const goesOn = [1, 2].some((back) => fixed.get(line - back) === what && homes.get(line - back) === topic);
    if (topic && !goesOn) yield [topic, `moves ${what} at line ${line}, which belongs in the core`];
  }
  const binding = [...judgements].filter(
    ([{ from, section }, { reason }]) =>
      homes.has(from) && (section.load === 'always' || REASONS_TO_STAY.includes(reason)),
  );
  for (const [topic = '', own] of grouped(
    binding.map(([unit]) => unit),
    ({ from }) => homes.get(from),
  )) {
    const { from, to, section } = own[0] as Unit;
    const quote = outline.lines.slice(from - 1, to).find((line) => !/^\s*(```|~~~|$)/.test(line)) ?? '';
    const lines = `line ${from}${own.length > 1 ? ` and ${plural(own.length - 1, 'more rule')}` : ''}`;
    const why = section.load === 'always' ? 'marked thrift:always' : 'which every task may need';
    yield [topic, `moves ${lines}, ${why}: "${preview(quote, 60)}"`];
  }
}

export function doubtsOn(
  outline: Outline,
  plan: Plan,
  layout: Layout,
  judgements: ReadonlyMap<Unit, Verdict>,
): string[] {
  const frontMatter = plan
    .filter(({ ranges }) => ranges.some(({ from }) => from <= (outline.frontMatter?.to ?? 0)))
    .map(({ name }): [string, string] => [name, 'takes in the front matter, which stays in the file all the same']);
  const doubts = [...frontMatter, ...doubtsOnTopics(plan, layout), ...doubtsOnLines(outline, layout, judgements)];
  return doubts.map(([topic, doubt]) => `Topic "${topic}" ${doubt}.`);
}
