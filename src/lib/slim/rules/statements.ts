// What the wording of one item or paragraph tells.
import { withoutFences } from '../../text/literals.js';
import { type Block, textOf } from '../../text/markdown.js';
import { countTokens } from '../../text/tokens.js';
import type { Outline } from '../structure/outline.js';
import type { Unit } from '../structure/units.js';
import * as wording from '../structure/wording.js';
import { hasSubject } from './headings.js';

export interface Statement {
  tokens: number;
  /** A listing is code or a table. Prose that neither plainly describes nor plainly orders is `unclear`. */
  kind: 'listing' | 'description' | 'order' | 'unclear';
  /** It has code, a path or a proper name in it. */
  namesThings: boolean;
  /** It forbids or obliges. */
  isStrict: boolean;
  /** Set if it would be too late to look this up. */
  bindsAs?: string;
}

export const FOR_EVERY_TASK = 'says it is for every task';
export const SAFETY_RULE = 'a safety rule';
/** A longer statement explains a subject, even if a rule is somewhere in it. */
export const MAX_RULE_TOKENS = 160;
const MAX_READ_CHARACTERS = 4000;
/** A shorter first sentence may be only a label. */
const MAX_LABEL_CHARACTERS = 40;
const RULES = /\b(rules|guidelines|conventions)\b/i;
const NAME = /§|\p{L}[._]\p{L}{2}|\p{Ll} ?\p{Lu}/u;

export const read = (text: string): string => wording.prose(text.slice(0, MAX_READ_CHARACTERS));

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

const isOrder = (sentence: string): boolean =>
  forbidsOutright(sentence) || wording.OBLIGATION.test(sentence) || wording.ADVICE.test(sentence);

/** "When adding a migration" names an occasion. "When editing code" does not. */
const namesOccasion = (sentence: string): boolean =>
  wording.CONDITION.test(sentence) && hasSubject(sentence.split(/[,，、]/, 1).join());

/** Of code, only the comments speak. */
function statementOf(outline: Outline, block: Block): Statement {
  const written = textOf(outline, block);
  const tokens = countTokens(written);
  const text = block.kind === 'code' ? '' : read(withoutFences(written));
  const comments = block.kind === 'code' ? (written.match(/(?<=(?:^|\s)(?:#|\/\/) ).*/gm) ?? []) : [];
  const sentences = wording.sentencesOf(text);
  const [first = '', second = ''] = sentences;
  const opening = first.length < MAX_LABEL_CHARACTERS ? [first, second] : [first];
  const forbids = sentences.some(forbidsOutright);
  const isStrict = forbids || sentences.some((one) => wording.OBLIGATION.test(one));

  const bindsAs = (): string | undefined => {
    const universal = [...sentences, ...comments].filter((one) => wording.EVERY_TASK.test(one));
    if (universal.some((one) => isOrder(one) || RULES.test(one))) return FOR_EVERY_TASK;
    if (forbids && wording.HAZARD.test(text)) return SAFETY_RULE;
    if (opening.some(namesOccasion)) return undefined;
    if (opening.some(forbidsOutright) || wording.BAN.test(text)) return 'a prohibition';
    return isStrict && opening.some((one) => wording.SHOUT.test(one)) ? 'stressed by its author' : undefined;
  };
  const describes = opening.some((one) => wording.DESCRIPTION.test(one));
  const proseKind = sentences.some(isOrder) ? 'order' : describes ? 'description' : 'unclear';
  const isListing = block.kind === 'code' || block.kind === 'row' || text === '';
  return {
    tokens,
    kind: isListing ? 'listing' : proseKind,
    namesThings: sentences.slice(first.endsWith(':') && second ? 1 : 0).some((one) => NAME.test(one)),
    isStrict,
    bindsAs: tokens <= MAX_RULE_TOKENS || block.kind === 'code' ? bindsAs() : undefined,
  };
}

export function statementsOf(outline: Outline, { blocks, section }: Unit): Statement[] {
  let areOutcomes = wording.OUTCOMES.test(read(section.title));
  return blocks
    .filter(({ kind }) => kind !== 'rule')
    .map((block) => {
      if (block.kind === 'paragraph') areOutcomes = wording.OUTCOMES.test(read(textOf(outline, block)));
      const statement = statementOf(outline, block);
      const isOutcome = areOutcomes && block.kind === 'item';
      return isOutcome ? { ...statement, kind: 'description', isStrict: false, bindsAs: undefined } : statement;
    });
}
