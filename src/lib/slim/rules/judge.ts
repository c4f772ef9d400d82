// Text stays in the core unless it is plainly reference material, or about one named part or occasion.
// A rule that is missing costs more than one that is sent needlessly, and no word list knows every rule.
import { grouped, sum } from '../../base/values.js';
import { textOf } from '../../text/markdown.js';
import { type Outline, subjectsOf } from '../structure/outline.js';
import type { Unit } from '../structure/units.js';
import * as wording from '../structure/wording.js';
import { type HeadingKind, isGeneral, kindOfHeading, namesSubjectOf } from './headings.js';
import { FOR_EVERY_TASK, MAX_RULE_TOKENS, read, type Statement, statementsOf } from './statements.js';
import { keep, move, tokensOf, type Verdict } from './verdicts.js';

export const UNDER_BINDING_HEADING = 'under a binding heading';

/** Rules for every task are short. In longer text, fewer names show that it is about one part. */
const MAX_GENERAL_TOKENS = 300;
const MAX_ROUTINE_TOKENS = 400;
/** One binding statement holds a unit of this size in the core. A larger one must be mostly such statements. */
const MAX_HELD_TOKENS = 200;
const MAX_OPENING_TOKENS = 200;
/** An opening this short only says what the file is for. */
const MAX_GREETING_TOKENS = 60;
/** A section is parted only to move this much, and at least this share of it. */
const MIN_PARTED = { tokens: 130, share: 0.5 };

const DOUBTFUL = keep('may matter in any task');
const LISTING = move('commands, examples or tables');
const REFERENCE = move('reference material');
const ONE_PART = move('about one named part');

function shareOf(statements: readonly Statement[], counts: (statement: Statement) => boolean): number {
  const total = sum(statements, ({ tokens }) => tokens);
  return sum(statements, (one) => (counts(one) ? one.tokens : 0)) / Math.max(1, total);
}

const isListing = (statements: readonly Statement[]): boolean =>
  shareOf(statements, ({ kind }) => kind === 'listing') > 0.5;

/** The first units under the title say what the project is; so does an overview that stands in for them. */
function findOpening(outline: Outline, units: readonly Unit[]): Set<Unit> {
  const opening = new Set<Unit>();
  for (const unit of units.filter(({ fixedAs }) => !fixedAs)) {
    const tokens = tokensOf(opening);
    const isPreamble = subjectsOf(outline, unit.section).length === 0;
    const isOverview = tokens <= MAX_GREETING_TOKENS && wording.OVERVIEW_HEADING.test(read(unit.section.title));
    if (tokens > MAX_OPENING_TOKENS) break;
    if (isPreamble || (isOverview && unit.tokens <= MAX_GENERAL_TOKENS)) opening.add(unit);
    if (!isPreamble) break;
  }
  return opening;
}

/** Text that is judged as one: a section without its subsections. */
interface Passage {
  statements: readonly Statement[];
  tokens: number;
  /** The kinds of the headings over it, outermost first. */
  over: readonly HeadingKind[];
  /** Whether it keeps speaking of what one of those headings names. */
  isOnItsSubject: boolean;
}

/** Undefined if the headings leave it open. */
function byHeadings({ statements, tokens, over }: Passage): Verdict | undefined {
  const [own, parent] = [over.at(-1), over.at(-2)];
  if (own === 'binding' || (parent === 'binding' && own !== 'reference')) return keep(UNDER_BINDING_HEADING);
  if (over.includes('occasion')) return move('for one kind of task');
  if (own === 'reference') return REFERENCE;
  if (own && over.every(isGeneral)) return keep('under a general heading');
  if ((own === 'form' || own === 'routine') && tokens <= MAX_ROUTINE_TOKENS) return keep('part of most tasks');
  if (own === 'part' || (parent === 'part' && !isGeneral(own))) return ONE_PART;
  const isAmongRules = parent !== undefined && over.slice(0, -1).every(isGeneral);
  return isAmongRules && tokens <= MAX_GENERAL_TOKENS && !isListing(statements)
    ? keep('among general rules')
    : undefined;
}

function byText({ statements, tokens, over, isOnItsSubject }: Passage): Verdict {
  const prose = statements.filter(({ kind }) => kind !== 'listing');
  // Below a heading such as "Architecture", text is taken to describe unless it plainly orders.
  const orderKinds = over.includes('reference') ? ['order'] : ['order', 'unclear'];
  if (shareOf(prose, ({ kind }) => orderKinds.includes(kind)) < 1 / 3)
    return isListing(statements) ? LISTING : REFERENCE;

  const isLong = tokens > MAX_GENERAL_TOKENS;
  if (isGeneral(over.at(-1)) && !isLong) return DOUBTFUL;
  const isShortAndApart = tokens <= MAX_RULE_TOKENS && over.at(-2) !== 'unclear';
  const isMostlyOrders = shareOf(statements, ({ kind }) => kind === 'order') >= 0.5;
  if (isMostlyOrders && (isShortAndApart || !isOnItsSubject)) return DOUBTFUL;
  if (isListing(statements)) return LISTING;
  return shareOf(prose, ({ namesThings }) => namesThings) > (isLong ? 0.25 : 0.5) ? ONE_PART : DOUBTFUL;
}

/** Why a unit stays even if the rest of its section moves. */
function whyHeld(unit: Unit, statements: readonly Statement[]): string | undefined {
  const isChecklist = statements[0]?.bindsAs === FOR_EVERY_TASK;
  const isMostlyBinding = shareOf(statements, ({ bindsAs, kind }) => !!bindsAs && kind !== 'listing') >= 0.5;
  const isHeld = isChecklist || unit.tokens <= MAX_HELD_TOKENS || isMostlyBinding;
  return isHeld ? statements.find(({ bindsAs }) => bindsAs)?.bindsAs : undefined;
}

export function judge(outline: Outline, units: readonly Unit[]): Map<Unit, Verdict> {
  const opening = findOpening(outline, units);
  const hasHeading = ({ section }: Unit): boolean => subjectsOf(outline, section).length > 0;
  const firstSection = units.find(hasHeading)?.section;

  // Where no heading gathers the units, each is a passage by itself.
  const passages = grouped(units, (unit) => (hasHeading(unit) ? unit.section : unit));
  const verdicts = [...passages.values()].flatMap((own) => {
    const parts = own.map((unit) => ({ unit, statements: statementsOf(outline, unit) }));
    const headings = subjectsOf(outline, own[0]?.section);
    const text = own.map((unit) => textOf(outline, unit)).join('\n');
    const passage: Passage = {
      statements: parts.flatMap(({ statements }) => statements),
      tokens: tokensOf(own.filter(({ fixedAs }) => !fixedAs)),
      over: headings.map(kindOfHeading),
      isOnItsSubject: headings.some((heading) => namesSubjectOf(heading, text)),
    };
    const whole = byHeadings(passage) ?? byText(passage);
    const judgeUnit = (unit: Unit, statements: readonly Statement[]): Verdict => {
      if (opening.has(unit)) return keep('opens the file');
      if (whole.reason === UNDER_BINDING_HEADING) return whole;
      const held = whyHeld(unit, statements);
      if (held) return keep(held);
      // Authors put first what matters most, whatever they call the section.
      const isFirstRule = unit.section === firstSection && statements.some(({ isStrict }) => isStrict);
      if (isFirstRule && unit.tokens <= MAX_RULE_TOKENS) return keep("among the file's first rules");
      return unit.tokens > MAX_ROUTINE_TOKENS && isListing(statements) ? LISTING : whole;
    };
    const judged = parts.map(({ unit, statements }) => [unit, judgeUnit(unit, statements)] as const);

    const movedTokens = sum(judged, ([{ tokens }, { choice }]) => (choice === 'move' ? tokens : 0));
    const { tokens } = passage;
    const isLeftover = movedTokens < tokens && movedTokens < Math.max(MIN_PARTED.tokens, tokens * MIN_PARTED.share);
    return judged.map(([unit, verdict]) => {
      return [unit, isLeftover && verdict.choice === 'move' ? keep('among rules that stay') : verdict] as const;
    });
  });
  return new Map(verdicts.sort(([one], [other]) => one.from - other.from));
}
