// A plan as the user sees it: one row for each section.
import { grouped, sum } from '../base/values.js';
import { isBlank, linesIn, type Section, textOf } from '../text/markdown.js';
import { countTokens } from '../text/tokens.js';
import { sentTokens } from './figures.js';
import type { Layout } from './layout/lay-out.js';
import { type Choice, isMarked, rowsOf, type Verdict } from './rules/verdicts.js';
import type { Outline } from './structure/outline.js';
import type { Unit } from './structure/units.js';

export interface SectionPlan {
  /** The line that it starts on in the whole file. */
  line: number;
  level: number;
  title: string;
  tokens: number;
  keptTokens: number;
  action: Choice | 'split';
  reason: string;
  topic?: string;
  /** A `thrift:` comment decides, and no choice can. */
  isMarked: boolean;
}

export function describeSections(
  outline: Outline,
  verdicts: ReadonlyMap<Unit, Verdict>,
  { homes, topics }: Layout,
): SectionPlan[] {
  const paths = new Map(topics.map(({ name, path }) => [name, path]));
  // A unit may run through several sections, and each of those gets a row.
  const parts = [...verdicts].flatMap(([unit, verdict]) =>
    unit.blocks.flatMap((block) => {
      const lines = linesIn(block).filter((line) => !isBlank(outline.lines[line - 1]));
      const section = outline.sectionAt[block.from] as Section;
      return rowsOf(outline, { ...unit, section }).map((row) => ({ row, section, verdict, lines }));
    }),
  );

  return [...grouped(parts, ({ row }) => row)].map(([section, own]): SectionPlan => {
    const lines = own.flatMap((part) => part.lines);
    const moved = lines.filter((line) => homes.has(line));
    const action = moved.length === 0 ? 'keep' : moved.length === lines.length ? 'move' : 'split';
    const telling = own.filter((part) => action === 'move' || part.lines.some((line) => !homes.has(line)));
    const reasonOf = ({ choice, reason, isSettled }: Verdict): string =>
      choice === 'move' && action !== 'move' && !isSettled ? 'too small for a topic' : reason;
    const [[reason] = ['']] = [...grouped(telling, ({ verdict }) => reasonOf(verdict))].sort(
      ([, one], [, other]) => sum(other, (part) => part.lines.length) - sum(one, (part) => part.lines.length),
    );
    const isBare = own[0]?.section !== section;
    const tokens = sentTokens(`\n${textOf(outline, section)}`);
    const movedTokens = isBare ? 0 : countTokens(moved.map((line) => outline.lines[line - 1]).join('\n'));
    return {
      line: section.from,
      level: section.level,
      title: section.title,
      tokens,
      keptTokens: action === 'move' ? 0 : Math.max(0, tokens - movedTokens),
      action,
      reason: isBare ? 'heads the sections below' : reason,
      topic: paths.get(homes.get(moved[0] ?? 0) ?? ''),
      isMarked: isMarked(section),
    };
  });
}
