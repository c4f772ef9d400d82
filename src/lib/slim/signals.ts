import { sum } from '../base/values.js';
import { type MarkdownDocument, type Section, textOf } from '../text/markdown.js';
import { groupBy, lineageOf, type Passage } from './passages.js';
import * as wording from './wording.js';

/** How likely a passage is to apply to every task, and the strongest sign of it. */
export interface Assessment {
  score: number;
  reason: string;
  /** It stays however large the core already is. */
  isFirm: boolean;
  /** Some word of it gives an order. */
  isRule: boolean;
}

type HeadingKind = 'general' | 'rules' | 'reference' | 'subject';
type Signal = readonly [isPresent: boolean, weight: number, reason?: string];

const FIRM_SCORE = 6;
/** A longer passage explains a subject, even if a rule is somewhere in it. */
const RULE_TOKENS = 70;
/** A section this long is a treatise on its subject. */
const TREATISE_TOKENS = 350;
const MAX_OPENING_TOKENS = 200;
/** How much of a passage's score comes from its section, since rules for every task keep company. */
const COMPANY_SHARE = 0.25;
const MAX_FIRM_TOKENS = 160;
const MAX_READ_CHARACTERS = 4000;

const withoutAll = (text: string, pattern: RegExp): string => text.replace(new RegExp(pattern, 'giu'), '');

function kindOfHeading({ title }: Section): HeadingKind {
  const text = wording.prose(title.slice(0, MAX_READ_CHARACTERS));
  if (wording.RULES_HEADING.test(text)) {
    const subject = withoutAll(withoutAll(text, wording.RULES_HEADING), wording.GENERAL_WORD);
    return /[\p{L}§]/u.test(subject) ? 'rules' : 'general';
  }
  return wording.REFERENCE_HEADING.test(text) ? 'reference' : 'subject';
}

function textsOf(document: MarkdownDocument, { blocks }: Passage): { said: string; comments: string } {
  const textOfKinds = (kinds: readonly string[]): string =>
    blocks
      .filter(({ kind }) => kinds.includes(kind))
      .map((block) => textOf(document, block))
      .join('\n\n')
      .slice(0, MAX_READ_CHARACTERS);
  const comments = textOfKinds(['code']).match(/(?<=(?:^|\s)(?:#|\/\/) ).*/gm) ?? [];
  return {
    said: textOfKinds(['paragraph', 'item']).replace(/^\s*(```|~~~)[\s\S]*?\1/gm, ''),
    comments: comments.join('. '),
  };
}

/** Under "Don't" or "What not to do", each item is a prohibition without saying so. */
function isUnderBan({ section, blocks }: Passage): boolean {
  const heading = wording.prose(section.title.slice(0, MAX_READ_CHARACTERS));
  return blocks[0]?.kind === 'item' && wording.BAN_HEADING.test(heading);
}

function wordingSignals(
  document: MarkdownDocument,
  passage: Passage,
): { signals: Signal[]; forbids: boolean; isRule: boolean } {
  const { said, comments } = textsOf(document, passage);
  const leadIn = passage.leadIn ? wording.prose(textOf(document, passage.leadIn)) : '';
  const text = wording.prose(said);
  const sentences = wording.sentencesOf(text);
  const opening = [leadIn, ...sentences.slice(0, (sentences[0]?.length ?? 0) < 40 ? 2 : 1)];
  const says = (pattern: RegExp, among = sentences): boolean => among.some((sentence) => pattern.test(sentence));

  const opensForbidding = says(wording.PROHIBITION, opening) || isUnderBan(passage);
  const forbids = opensForbidding || says(wording.PROHIBITION);
  const obliges = says(wording.OBLIGATION, [leadIn, ...sentences]);
  const advises = says(wording.ADVICE);
  const isRule = forbids || obliges || advises;
  const isUniversal = says(wording.EVERY_TASK, [leadIn, text.replaceAll('\n', ' '), comments]);
  const isConditional = says(wording.CONDITION, opening.slice(0, 2)) && !isUniversal && !says(wording.CONDUCT);
  const signals: Signal[] = [
    [isUniversal, 3.5, 'says it is for every task'],
    [forbids, opensForbidding ? 3 : 1, 'a prohibition'],
    [isRule && says(wording.HAZARD), 1.5, 'a safety rule'],
    [says(wording.EVERY_TASK, opening) && isRule, 1, 'says it is for every task'],
    [says(wording.CONDUCT), isRule ? 2 : 1, 'how to work'],
    [obliges, says(wording.OBLIGATION, opening) ? 2 : 1, 'worded as a standing rule'],
    [advises && !obliges && !opensForbidding, 1, 'worded as a standing rule'],
    [wording.SHOUT.test(`${leadIn} ${text}`), 1.5, 'stressed by its author'],
    [isConditional, -1],
    [(said.match(/`[^`\s]*\/[^`]*`/g) ?? []).length > 1, -0.5],
    [text === '' && !isUniversal, -2],
  ];
  return { signals, forbids: opensForbidding && !isConditional, isRule };
}

function positionSignals(
  passage: Passage,
  kinds: readonly HeadingKind[],
  isOpening: boolean,
  sectionTokens: number,
): Signal[] {
  const own = kinds.at(-1);
  const isUnder = (kind: HeadingKind): boolean => kinds.slice(0, -1).includes(kind);
  const heading = wording.prose(passage.section.title.slice(0, MAX_READ_CHARACTERS));
  const isItem = passage.blocks[0]?.kind === 'item';
  const isCommands = wording.COMMANDS_HEADING.test(heading) && passage.blocks.every(({ kind }) => kind === 'code');
  return [
    [isOpening, 3, 'opens the file'],
    [kinds.length === 0 && !isOpening, 1, 'under no subject'],
    [own === 'general', 2.5, 'under a general heading'],
    [own === 'rules', 1, 'under a heading of rules'],
    [own !== 'general' && kinds.at(-2) === 'general', 1, 'under a general heading'],
    [own !== 'general' && kinds.length > 0 && sectionTokens > TREATISE_TOKENS, -0.75],
    [kinds.length > 0 && wording.EVERY_TASK.test(heading), 3, 'says it is for every task'],
    [isCommands, 3.75, 'everyday commands'],
    [own === 'reference', -1.5],
    [own !== 'reference' && isUnder('reference'), -1],
    [isItem && passage.tokens <= RULE_TOKENS * passage.blocks.length, 0.5, 'a short point'],
  ];
}

/** The first passages under the title say what the project is; so does an overview that stands in for them. */
function findOpening(passages: readonly Passage[], title: Section | undefined): Set<Passage> {
  const opening = new Set<Passage>();
  let tokens = 0;
  for (const passage of passages) {
    const isPreamble = passage.section.level === 0 || passage.section === title;
    if (!isPreamble && (tokens > 40 || passage.blocks.some(({ kind }) => kind !== 'paragraph'))) break;
    if (tokens > MAX_OPENING_TOKENS) break;
    opening.add(passage);
    tokens += passage.tokens;
    if (!isPreamble) break;
  }
  return opening;
}

export function assess(
  document: MarkdownDocument,
  passages: readonly Passage[],
  title: Section | undefined,
): Map<Passage, Assessment> {
  const kinds = new Map(document.sections.map((section) => [section, kindOfHeading(section)]));
  const opening = findOpening(passages, title);
  const bySection = groupBy(passages, ({ section }) => section);
  const sectionTokens = new Map([...bySection].map(([section, own]) => [section, sum(own, ({ tokens }) => tokens)]));

  const assessOne = (passage: Passage): Assessment => {
    const headings = lineageOf(passage.section).filter((section) => section.level > 0 && section !== title);
    const headingKinds = headings.map((section) => kinds.get(section) ?? 'subject');
    const { signals, forbids, isRule } = wordingSignals(document, passage);
    const present = [
      ...signals,
      ...positionSignals(passage, headingKinds, opening.has(passage), sectionTokens.get(passage.section) ?? 0),
    ].filter(([is]) => is);
    const items = Math.max(1, passage.blocks.filter(({ kind }) => kind === 'item').length);
    const allowedTokens = RULE_TOKENS * Math.sqrt(items) * (passage.blocks.some(({ kind }) => kind === 'code') ? 2 : 1);
    const lengthPenalty = 1.5 * Math.max(0, Math.log2(passage.tokens / allowedTokens));
    const score = present.reduce((total, [, weight]) => total + weight, -lengthPenalty);
    const [, , strongest] = present.toSorted((one, other) => other[1] - one[1])[0] ?? [];

    // A prohibition is of no use once the deed is done, so it cannot wait to be looked up.
    // Nor would anyone look up what the project is.
    const isFirm = ((forbids || opening.has(passage)) && passage.tokens <= MAX_FIRM_TOKENS) || score >= FIRM_SCORE;
    return { score, isFirm, isRule, reason: forbids ? 'a prohibition' : (strongest ?? 'among rules that stay') };
  };
  return new Map(
    [...bySection.values()].flatMap((own) => {
      const assessed = own.map((passage) => [passage, assessOne(passage)] as const);
      const mean = sum(assessed, ([, { score }]) => score) / own.length;
      for (const [, assessment] of assessed) assessment.score += COMPANY_SHARE * (mean - assessment.score);
      return assessed;
    }),
  );
}

export function isReference(section: Section): boolean {
  return lineageOf(section).some((one) => kindOfHeading(one) === 'reference');
}
