import { sum } from '../../base/values.js';
import { linesIn, type Section, textOf } from '../../text/markdown.js';
import type { Homes } from '../layout/homes.js';
import { groupBy, lineageOf, type Outline } from '../structure/outline.js';
import type { Unit } from '../structure/units.js';
import { type Judgement, kindOfHeading } from './judge.js';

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

/** Doubtful sections stay, best first, until the core reaches this share of the file. */
const CORE_SHARE = 0.24;
const MIN_CORE_TOKENS = 550;
const MIN_DOUBTFUL_SCORE = 1.5;
/** With fewer rules than this among its units, a file is probably in a language that has no word list. */
const MIN_RULE_SHARE = 0.03;
/** A section is parted only to move this much, and at least this share of it. */
const MIN_PARTED = { tokens: 130, share: 0.5 };

const keep = (reason: string): Verdict => ({ choice: 'keep', reason });
const move = (reason: string): Verdict => ({ choice: 'move', reason });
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

/** Where the wording tells nothing, position must do: authors put the points that matter most first. */
function firstPoints(judgements: ReadonlyMap<Unit, Judgement>): Set<Unit> {
  const first = new Set<Unit>();
  if (sum(judgements.values(), ({ isRule }) => Number(isRule)) >= judgements.size * MIN_RULE_SHARE) return first;
  let tokens = 0;
  for (const [unit, { score }] of judgements) {
    if (unit.blocks[0]?.kind !== 'item' || score < 0) continue;
    tokens += unit.tokens;
    if (tokens <= MIN_CORE_TOKENS) first.add(unit);
  }
  return first;
}

function whyMoved(outline: Outline, unit: Unit): string {
  if (lineageOf(unit.section).some((section) => kindOfHeading(section) === 'reference')) return 'reference material';
  const listing = unit.blocks.filter(({ kind }) => kind === 'code' || kind === 'row');
  const isMostlyListing = sum(listing, (block) => textOf(outline, block).length) * 2 > textOf(outline, unit).length;
  return isMostlyListing ? 'commands, examples or tables' : 'for one kind of task';
}

export function decide(
  outline: Outline,
  judgements: ReadonlyMap<Unit, Judgement>,
  choices: Choices,
  settled?: Settled,
): Map<Unit, Verdict> {
  const verdicts = new Map<Unit, Verdict>();
  const first = firstPoints(judgements);
  const open: [Unit, Judgement][] = [];
  let roomTokens = Math.max(MIN_CORE_TOKENS, tokensOf(judgements.keys()) * CORE_SHARE);
  for (const [unit, judgement] of judgements) {
    // One choice must not shift the others, so the room is reckoned without it.
    const verdict =
      decided(outline, unit, new Map(), settled) ?? (judgement.isBinding ? keep(judgement.reason) : undefined);
    if (verdict) verdicts.set(unit, verdict);
    else open.push([unit, judgement]);
    if (verdict?.choice === 'keep' && !unit.fixedAs) roomTokens -= unit.tokens;
  }

  // Only a binding rule is worth parting a section for. The rest of it stays or moves as one.
  const sizes = new Map(
    [...groupBy(judgements.keys(), ({ section }) => section)].map(([section, units]) => [
      section,
      tokensOf(units.filter(({ fixedAs }) => !fixedAs)),
    ]),
  );
  const rests = [...groupBy(open, ([{ section }]) => section)].map(([section, own]) => {
    const tokens = tokensOf(own.map(([unit]) => unit));
    const score = sum(own, ([unit, judgement]) => judgement.score * unit.tokens) / Math.max(1, tokens);
    const sectionTokens = sizes.get(section) ?? 0;
    const isLeftover = tokens < sectionTokens && tokens < Math.max(MIN_PARTED.tokens, sectionTokens * MIN_PARTED.share);
    return { own, tokens, score, isLeftover };
  });
  roomTokens -= sum(rests, ({ tokens, isLeftover }) => (isLeftover ? tokens : 0));
  for (const { own, tokens, score, isLeftover } of rests.sort((one, other) => other.score - one.score)) {
    const isFirst = own.some(([unit]) => first.has(unit));
    const stays = (score >= MIN_DOUBTFUL_SCORE || isFirst) && tokens <= roomTokens && !isLeftover;
    if (stays) roomTokens -= tokens;
    for (const [unit, { reason }] of own) {
      const why = isLeftover ? 'among rules that stay' : isFirst ? 'among the first points' : reason;
      verdicts.set(unit, stays || isLeftover ? keep(why) : move(whyMoved(outline, unit)));
    }
  }
  return new Map(
    [...judgements.keys()].map((unit) => [
      unit,
      decided(outline, unit, choices, settled) ?? (verdicts.get(unit) as Verdict),
    ]),
  );
}
