// How likely each unit is to matter in every task, by its wording and its place.

import { sum } from '../../base/values.js';
import { withoutFences } from '../../text/literals.js';
import { type Block, type Section, textOf } from '../../text/markdown.js';
import { countTokens } from '../../text/tokens.js';
import { groupBy, type Outline, subjectsOf } from '../structure/outline.js';
import type { Unit } from '../structure/units.js';
import * as wording from '../structure/wording.js';

export interface Judgement {
  /** It stays however large the core already is. */
  isBinding: boolean;
  /** Ranks the others. */
  score: number;
  reason: string;
  /** Some word of it gives an order. */
  isRule: boolean;
}

export type HeadingKind = 'binding' | 'general' | 'rules' | 'reference' | 'subject';
type Signal = readonly [isPresent: boolean, weight: number, reason?: string];

/** One item or paragraph of a unit. */
interface Statement {
  tokens: number;
  score: number;
  reason?: string;
  isRule: boolean;
  /** It forbids or obliges. */
  isStrict: boolean;
  /** It says how to work, whatever the work is. */
  isConduct: boolean;
  isCode: boolean;
  /** Set if it would be too late to look this up. */
  bindsAs?: string;
}

/** A longer statement explains a subject, even if a rule is somewhere in it. */
const RULE_TOKENS = 70;
const MAX_BINDING_TOKENS = 160;
/** One binding statement holds a unit of this size in the core. A larger one must be mostly such statements. */
const MAX_HELD_TOKENS = 200;
/** A heading that names a moment of every task, such as committing, holds this much in the core. */
const MAX_ROUTINE_TOKENS = 800;
const MAX_OPENING_TOKENS = 200;
const MAX_OVERVIEW_TOKENS = 300;
/** An opening this short only says what the file is for. */
const MAX_GREETING_TOKENS = 60;
const MAX_COMMANDS_TOKENS = 200;
const MAX_READ_CHARACTERS = 4000;
const FOR_EVERY_TASK = 'says it is for every task';

const read = (text: string): string => wording.prose(text.slice(0, MAX_READ_CHARACTERS));

export function kindOfHeading({ title }: Section): HeadingKind {
  const text = read(title.replace(/(?<!non)[-_]/gi, ' '));
  const isBinding = wording.BINDING_HEADING.test(text) || wording.BAN_HEADING.test(text);
  if (!isBinding && !wording.RULES_HEADING.test(text))
    return wording.REFERENCE_HEADING.test(text) ? 'reference' : 'subject';
  const general = [wording.BINDING_HEADING, wording.RULES_HEADING, wording.GENERAL_WORD];
  const subject = general.reduce((rest, words) => words.removeFrom(rest), text);
  if (/[\p{L}§]/u.test(subject)) return 'rules';
  return isBinding ? 'binding' : 'general';
}

/** An order not to do something, as opposed to a remark that something never happens. */
function forbidsOutright(sentence: string): boolean {
  const match = wording.PROHIBITION.firstIn(sentence);
  return (
    !!match &&
    (wording.SHOUT.test(match.word) ||
      /^(must|shall|should|not |forbidden|prohibited|banned)/i.test(match.word) ||
      !wording.DESCRIBING.test(match.before))
  );
}

/** Of code, only the comments speak. */
function statementOf(outline: Outline, block: Block): Statement {
  const written = textOf(outline, block);
  const said = block.kind === 'code' ? '' : withoutFences(written);
  const comments = block.kind === 'code' ? (written.match(/(?<=(?:^|\s)(?:#|\/\/) ).*/gm) ?? []) : [];
  const text = read(said);
  const sentences = wording.sentencesOf(text);
  const opening = sentences.slice(0, (sentences[0]?.length ?? 0) < 40 ? 2 : 1);
  const says = (pattern: Pick<RegExp, 'test'>, among = sentences): boolean =>
    among.some((sentence) => pattern.test(sentence));

  const [forbids, obliges, advises] = [sentences.some(forbidsOutright), says(wording.OBLIGATION), says(wording.ADVICE)];
  const isRule = forbids || obliges || advises;
  const isUniversal = says(wording.EVERY_TASK, [text.replaceAll('\n', ' '), comments.join('. ')]);
  const isConditional = says(wording.CONDITION, opening.slice(0, 1)) && !isUniversal && !says(wording.CONDUCT);
  const opensForbidding = opening.some(forbidsOutright) && !isConditional;
  const isHazard = forbids && says(wording.HAZARD);
  const signals: Signal[] = [
    [isUniversal, 3.5, FOR_EVERY_TASK],
    [forbids, opensForbidding ? 3 : 1, 'a prohibition'],
    [isHazard, 1.5, 'a safety rule'],
    [says(wording.CONDUCT), isRule ? 2 : 1, 'how to work'],
    [obliges, says(wording.OBLIGATION, opening) ? 2 : 1, 'worded as a standing rule'],
    [advises && !obliges && !opensForbidding, 1, 'worded as a standing rule'],
    [wording.SHOUT.test(text), 1.5, 'stressed by its author'],
    [isConditional, -1],
    [(said.match(/`[^`\s]*\/[^`]*`/g) ?? []).length > 1, -0.5],
    [block.kind === 'item', 0.5],
    [text === '' && !isUniversal, -1],
  ];
  const present = signals.filter(([isPresent]) => isPresent).sort((one, other) => other[1] - one[1]);
  const tokens = countTokens(written);
  const score = sum(present, ([, weight]) => weight) - 1.5 * Math.max(0, Math.log2(tokens / RULE_TOKENS));
  const ordersEveryTask = [...sentences, ...comments].some(
    (one) =>
      wording.EVERY_TASK.test(one) &&
      [wording.OBLIGATION, wording.ADVICE, wording.PROHIBITION].some((order) => order.test(one)),
  );
  const isStressed = !isConditional && says(wording.SHOUTED_ALWAYS, opening);
  const bindsAs =
    (ordersEveryTask && FOR_EVERY_TASK) ||
    ((opensForbidding || says(wording.BAN)) && 'a prohibition') ||
    (isHazard && 'a safety rule') ||
    (isStressed ? 'stressed by its author' : undefined);
  return {
    tokens,
    score,
    reason: present[0]?.[2],
    isRule,
    isStrict: forbids || obliges,
    isConduct: says(wording.CONDUCT),
    isCode: block.kind === 'code',
    bindsAs: tokens <= (block.kind === 'code' ? MAX_ROUTINE_TOKENS : MAX_BINDING_TOKENS) ? bindsAs : undefined,
  };
}

function statementsOf(outline: Outline, { blocks, section }: Unit): Statement[] {
  let areOutcomes = wording.OUTCOMES.test(read(section.title));
  return blocks
    .filter(({ kind }) => kind !== 'rule')
    .map((block) => {
      if (block.kind === 'paragraph') areOutcomes = wording.OUTCOMES.test(read(textOf(outline, block)));
      const statement = statementOf(outline, block);
      const isNoRule = areOutcomes && block.kind === 'item';
      return isNoRule
        ? { tokens: statement.tokens, score: 0, isRule: false, isStrict: false, isConduct: false, isCode: false }
        : statement;
    });
}

/** The first units under the title say what the project is; so does an overview that stands in for them. */
function findOpening(outline: Outline, units: readonly Unit[]): Set<Unit> {
  const opening = new Set<Unit>();
  let tokens = 0;
  for (const unit of units.filter(({ fixedAs }) => !fixedAs)) {
    const isPreamble = subjectsOf(outline, unit.section).length === 0;
    const isOverview = tokens <= MAX_GREETING_TOKENS && wording.OVERVIEW_HEADING.test(read(unit.section.title));
    if (!isPreamble && !(isOverview && unit.tokens <= MAX_OVERVIEW_TOKENS)) break;
    if (tokens > MAX_OPENING_TOKENS) break;
    opening.add(unit);
    tokens += unit.tokens;
    if (!isPreamble) break;
  }
  return opening;
}

function placeSignals(unit: Unit, subjects: readonly Section[], kinds: readonly HeadingKind[]): Signal[] {
  const own = kinds.at(-1);
  const heading = read(subjects.at(-1)?.title ?? '');
  return [
    [own === undefined, 1, 'under no subject'],
    [own === 'general', 2.5, 'under a general heading'],
    [own === 'rules', 1, 'under a heading of rules'],
    [own !== 'general' && kinds.at(-2) === 'general', 1, 'under a general heading'],
    [wording.COMMANDS_HEADING.test(heading) && unit.tokens <= MAX_COMMANDS_TOKENS, 2.5, 'everyday commands'],
    [own === 'reference', -1.5],
    [own !== 'reference' && kinds.includes('reference'), -1],
  ];
}

export function judge(outline: Outline, units: readonly Unit[]): Map<Unit, Judgement> {
  const kinds = new Map(outline.sections.map((section) => [section, kindOfHeading(section)]));
  const opening = findOpening(outline, units);
  const bySection = groupBy(units, ({ section }) => section);
  const sectionTokens = new Map([...bySection].map(([section, own]) => [section, sum(own, ({ tokens }) => tokens)]));
  const firstSubject = outline.sections.find(
    (section) => subjectsOf(outline, section).length > 0 && section.blocks.length > 0,
  );

  const judgeOne = (unit: Unit): Judgement => {
    const subjects = subjectsOf(outline, unit.section);
    const over = subjects.map((section) => kinds.get(section) ?? 'subject');
    const statements = statementsOf(outline, unit);
    const binding = statements.filter(({ bindsAs }) => bindsAs);
    const isRoutine = statements[0]?.bindsAs === FOR_EVERY_TASK && unit.tokens <= MAX_ROUTINE_TOKENS;
    const isHeld =
      isRoutine || unit.tokens <= MAX_HELD_TOKENS || sum(binding, ({ tokens }) => tokens) * 2 >= unit.tokens;
    const isRule = statements.some((statement) => statement.isRule);
    const isShort = (sectionTokens.get(unit.section) ?? 0) <= MAX_ROUTINE_TOKENS;
    const isProse = sum(statements, ({ isCode, tokens }) => (isCode ? tokens : 0)) * 2 < unit.tokens;
    // Authors put first what matters most, whatever they call the section.
    const isFirstRule =
      unit.section === firstSubject && unit.tokens <= MAX_BINDING_TOKENS && statements.some(({ isStrict }) => isStrict);
    const bindsAs =
      (opening.has(unit) && 'opens the file') ||
      (over.includes('binding') && 'under a binding heading') ||
      (isHeld && binding[0]?.bindsAs) ||
      (isShort && subjects.some(({ title }) => wording.EVERY_TASK.test(read(title))) && FOR_EVERY_TASK) ||
      (over.at(-1) === 'general' && isProse && 'under a general heading') ||
      (isShort && over.at(-2) === 'general' && statements.some(({ isConduct }) => isConduct) && 'how to work') ||
      (isFirstRule && "among the file's first rules");

    // A unit is as general as its best statement and its average one together.
    const best = statements.reduce(
      (top, one) => (one.score > top.score ? one : top),
      statements[0] ?? { score: 0, reason: undefined },
    );
    const mean =
      sum(statements, ({ score, tokens }) => score * tokens) /
      Math.max(
        1,
        sum(statements, ({ tokens }) => tokens),
      );
    const place = placeSignals(unit, subjects, over).filter(([isPresent]) => isPresent);
    const lengthPenalty = Math.max(0, Math.log2(unit.tokens / MAX_HELD_TOKENS));
    const score = (best.score + mean) / 2 + sum(place, ([, weight]) => weight) - lengthPenalty;
    const reason =
      bindsAs || place.find(([, weight]) => weight > best.score)?.[2] || best.reason || 'among rules that stay';
    return { isBinding: !!bindsAs, score, reason, isRule };
  };

  return new Map(units.map((unit) => [unit, judgeOne(unit)]));
}
