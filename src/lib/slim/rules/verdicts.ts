import { sum } from '../../base/values.js';
import { linesIn, type Section } from '../../text/markdown.js';
import type { Homes } from '../layout/homes.js';
import { lineageOf, type Outline } from '../structure/outline.js';
import type { Unit } from '../structure/units.js';

export type Choice = 'keep' | 'move';

/** What the user chose for whole sections, by the line that each starts on. A bare heading stands for those below it. */
export type Choices = ReadonlyMap<number, Choice>;

export interface Verdict {
  choice: Choice;
  reason: string;
  /** Someone asked for it, so it is carried out however small the text is. */
  isAsked?: boolean;
  /** An earlier slim or a plan settled it, line by line. */
  isSettled?: boolean;
}

/** What was decided before the rules are asked. */
export interface Settled {
  homes: Homes;
  /** Whether the rules may still judge a section that is in the core. */
  isOpen: (section: Section) => boolean;
  /** A plan that was just given outranks the file's comments. */
  isPlan: boolean;
}

export const keep = (reason: string): Verdict => ({ choice: 'keep', reason });
export const move = (reason: string): Verdict => ({ choice: 'move', reason });
export const tokensOf = (units: Iterable<Unit>): number => sum(units, ({ tokens }) => tokens);

export const isMarked = (section: Section): boolean =>
  section.load !== undefined || lineageOf(section).some(({ hasOccasion }) => hasOccasion);

/** The sections whose row in the plan decides for a unit, outermost first. */
export function rowsOf({ title }: Outline, { section }: Unit): Section[] {
  const isBare = (one: Section): boolean => one !== title && one.blocks.every(({ kind }) => kind === 'directive');
  return lineageOf(section).filter((one) => one === section || isBare(one));
}

function decided(outline: Outline, unit: Unit, choices: Choices, settled: Settled | undefined): Verdict | undefined {
  const { section, fixedAs } = unit;
  const isMoved = linesIn(unit).some((line) => settled?.homes.has(line));
  const chosen = rowsOf(outline, unit)
    .flatMap(({ from }) => choices.get(from) ?? [])
    .at(-1);
  const asSettled = (reason: string): Verdict => ({ choice: isMoved ? 'move' : 'keep', reason, isSettled: true });
  const isChosen = chosen && !fixedAs && !isMarked(section);

  if (settled?.isPlan && !isChosen) return asSettled('as planned');
  if (section.load === 'always') return keep('marked thrift:always');
  if (isChosen) return { choice: chosen, reason: 'your choice', isAsked: true };
  if (isMoved) return asSettled('already in a topic');
  if (fixedAs) return keep(fixedAs);
  if (isMarked(section))
    return { ...move(section.load ? 'marked thrift:on-demand' : 'marked for an occasion'), isAsked: true };
  return settled && !settled.isOpen(section) ? asSettled('already in the core') : undefined;
}

/** @param judgements what the rules say, which holds where nobody has decided otherwise. */
export function decide(
  outline: Outline,
  judgements: ReadonlyMap<Unit, Verdict>,
  choices: Choices,
  settled?: Settled,
): Map<Unit, Verdict> {
  return new Map([...judgements].map(([unit, verdict]) => [unit, decided(outline, unit, choices, settled) ?? verdict]));
}
