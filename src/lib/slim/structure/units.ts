// Cuts a file into the parts that stand alone. Nothing smaller is moved by the rules, or by a plan without a warning.
import { grouped, sum } from '../../base/values.js';
import { type Block, type LineRange, linesIn, type Section, textOf } from '../../text/markdown.js';
import { countTokens } from '../../text/tokens.js';
import { isGeneratedNotice } from './generated.js';
import type { Outline } from './outline.js';
import * as wording from './wording.js';

export type Bond = 'a procedure' | 'a list and its lead-in' | 'text and what it refers to' | 'a pair of tags';

/** Lines that must not be parted, and why. */
export interface Tie extends LineRange {
  bond: Bond;
}

export interface Unit extends LineRange {
  /** The one that it starts in. */
  section: Section;
  blocks: Block[];
  tokens: number;
  /** Why it can never leave the file. */
  fixedAs?: string;
}

/** Tags around more than this, with headings inside, wrap the file's sections instead of making one passage. */
const MAX_ELEMENT_CHARACTERS = 1600;
/** Numbered headings over more than this are chapters, unless they call themselves steps. */
const MAX_STEPS_CHARACTERS = 2800;
const MAX_READ_CHARACTERS = 2000;
const MIN_FORMS = 3;

const NUMBERED = /^[\s*_]*(\d+)[.)]\s/;
const LETTERED = /^[\s*_-]*\(?([a-h])[.)]\s/;
/** `1. Drain`, `A. Drain` or `Drain (1/2)`. */
const COUNTED_HEADING = /^[\s*_]*(?:\d+|[A-H])[.)]\s|\(\d+ ?(?:\/|of) ?\d+\)[\s*_]*$/;
const LABEL = /^(\*\*|__)[^\n]{1,80}\1[:：]?\s*$/;
const FIELD = /^\s*[-*+] (\*\*|__)([^\n*_:：]{1,40})(?:[:：]\1|\1[:：])/;
/** "**Never:**" begins a rule, however often it does. */
const ORDER_WORDS = [wording.PROHIBITION, wording.OBLIGATION, wording.BINDING_HEADING];
const ENDS_IN_COLON = /[:：][*_\s]*$/;
const LINKS_WITHIN = /^\s*(?:[-*+]|\d+[.)])\s+[*_]*\[[^\]]*\]\(#[^)]*\)/;

const LINE_OF_LINKS = /^(?:[^\p{L}[]*\[[^\]]*\]\(#[^)]*\)){3,}\P{L}*$/u;

export const isLabel = (text: string): boolean => LABEL.test(text);
const opening = (text: string): string => wording.prose(text.slice(0, MAX_READ_CHARACTERS));

function leansOnPrevious(text: string): boolean {
  const [first = ''] = opening(text)
    .replace(/^\P{L}+/u, '')
    .split(/(?<=[.!?])\s|[。！]/);
  const pointsBack = wording.POINTS_BACK.test(first) && !ENDS_IN_COLON.test(first);
  return wording.SEQUEL.test(first) || wording.OUTCOMES.test(first) || pointsBack;
}

/** The ties between the blocks of one section. */
function tiesWithin(outline: Outline, section: Section): Tie[] {
  const blocks = section.blocks.filter(({ kind }) => kind !== 'directive');
  const ties: Tie[] = [];
  const tie = (first: Block | undefined, last: Block, bond: Bond): void => {
    if (first && first !== last) ties.push({ from: first.from, to: last.to, bond });
  };
  const isHeadingLeadIn =
    ENDS_IN_COLON.test(section.title) ||
    [wording.PROCEDURE_HEADING, wording.COMPLETE_LIST_HEADING].some((words) => words.test(opening(section.title)));
  let [label, leadIn, step]: (Block | undefined)[] = [isHeadingLeadIn ? blocks[0] : undefined];

  for (const [at, block] of blocks.entries()) {
    const [previous, text] = [blocks[at - 1], textOf(outline, block)];
    const previousText = previous ? textOf(outline, previous) : '';
    const number = (NUMBERED.exec(text) ?? LETTERED.exec(text))?.[1];
    if (number !== undefined || (block.kind !== 'code' && wording.STEP.test(opening(text)))) {
      if (number !== '1' || step === previous) tie(step, block, 'a procedure');
      step = block;
    }

    if (block.kind === 'paragraph' && isLabel(text) && !leansOnPrevious(text)) label = block;
    tie(label, block, 'a list and its lead-in');
    if (block.kind !== 'item' && block.kind !== 'code') leadIn = block.kind === 'paragraph' ? block : undefined;
    else tie(leadIn ?? (/^\s*[-*+] \[[ x]\]/i.test(text) ? previous : undefined), block, 'a list and its lead-in');

    const isAnnounced =
      previous?.kind === 'comment' ||
      (previous?.kind !== 'code' && ENDS_IN_COLON.test(previousText.slice(-20))) ||
      (previous?.kind === 'paragraph' && wording.POINTS_AHEAD.test(opening(previousText)));
    const isProse = block.kind === 'paragraph' || block.kind === 'item';
    const isAttached = isProse ? leansOnPrevious(text) : block.kind !== 'comment';
    if (isAnnounced || isAttached) tie(previous, block, 'text and what it refers to');
    // A remark on a list is about all of it.
    if (block.kind === 'paragraph' && isAttached && previous?.kind === 'item') {
      let first = at - 1;
      while (blocks[first - 1]?.kind === 'item') first--;
      tie(blocks[first], block, 'text and what it refers to');
    }
  }
  return ties;
}

/** Steps that are written as headings, with the text that introduces them. */
function headedProcedures(outline: Outline): Tie[] {
  const families = grouped(outline.sections, ({ parent }) => parent);
  return [...families].flatMap(([parent, sections]): Tie[] => {
    const named = sections.filter(({ title }) => wording.STEP.test(opening(title)));
    const steps = named.length > 1 ? named : sections.filter(({ title }) => COUNTED_HEADING.test(title));
    const [first, last] = [steps[0], steps.at(-1)];
    if (!first || !last || first === last) return [];
    const subject = parent === outline.title ? undefined : parent;
    const range = { from: (subject ?? first).from, to: outline.extentOf(last).to };
    const isShort = textOf(outline, range).length <= MAX_STEPS_CHARACTERS;
    const areSteps = steps === named || (subject && isShort);
    return areSteps ? [{ ...range, bond: 'a procedure' }] : [];
  });
}

/** A section's last words may introduce its subsections, and then go with the first of them. */
function introductions(outline: Outline): Tie[] {
  return outline.sections.flatMap((section, at): Tie[] => {
    const [last, next] = [section.blocks.at(-1), outline.sections[at + 1]];
    if (last?.kind !== 'paragraph' || next?.parent !== section) return [];
    const text = textOf(outline, last);
    const pointsAhead = section !== outline.title && wording.POINTS_AHEAD.test(opening(text));
    if (!pointsAhead && !ENDS_IN_COLON.test(text.slice(-20))) return [];
    const whole = { from: last.from, to: outline.extentOf(section).to };
    const isShort = textOf(outline, whole).length <= MAX_STEPS_CHARACTERS;
    return [{ ...whole, to: isShort ? whole.to : next.to, bond: 'a list and its lead-in' }];
  });
}

/** "Warning" over "Never do this" is about the text above that heading. */
function remarks(outline: Outline): Tie[] {
  return outline.sections.flatMap(({ title, blocks: [first] }, at): Tie[] => {
    const subject = outline.sections[at - 1]?.blocks[0];
    const isRemark =
      first && subject && wording.REMARK_HEADING.test(opening(title)) && leansOnPrevious(textOf(outline, first));
    return isRemark ? [{ from: subject.from, to: first.to, bond: 'text and what it refers to' }] : [];
  });
}

/** Sections that all have "**Principle:**" and "**Guidance:**" fill in one form, and a field of it is no rule apart. */
function forms(outline: Outline): Tie[] {
  const fields = outline.sections.flatMap((section) =>
    section.blocks.flatMap((block) => {
      const name = block.kind === 'item' ? FIELD.exec(textOf(outline, block))?.[2] : undefined;
      return name && !ORDER_WORDS.some((words) => words.test(name)) ? { name, section, block } : [];
    }),
  );
  const recurring = [...grouped(fields, ({ name }) => name).values()].filter(
    (same) => new Set(same.map(({ section }) => section)).size >= MIN_FORMS,
  );
  return [...grouped(recurring.flat(), ({ section }) => section).values()].flatMap((own): Tie[] => {
    const [from, to] = [Math.min(...own.map(({ block }) => block.from)), Math.max(...own.map(({ block }) => block.to))];
    return own.length > 1 ? [{ from, to, bond: 'text and what it refers to' }] : [];
  });
}

function isWrapper(outline: Outline, element: LineRange): boolean {
  const holdsHeading = outline.sectionAt[element.from] !== outline.sectionAt[element.to];
  return holdsHeading && textOf(outline, element).length > MAX_ELEMENT_CHARACTERS;
}

export function findTies(outline: Outline): Tie[] {
  const elements = outline.spans.elements.filter((element) => !isWrapper(outline, element));
  return [
    ...headedProcedures(outline),
    ...introductions(outline),
    ...remarks(outline),
    ...forms(outline),
    ...elements.map(({ from, to }): Tie => ({ from, to, bond: 'a pair of tags' })),
    ...outline.sections.flatMap((section) => tiesWithin(outline, section)),
  ];
}

function tablesOfContents(outline: Outline): LineRange[] {
  return outline.sections.flatMap((section) => {
    const items = section.blocks.filter(({ kind }) => kind === 'item');
    const entries = items.filter((item) => LINKS_WITHIN.test(textOf(outline, item)));
    const lineCount = sum(entries, ({ from, to }) => to - from + 1);
    if (wording.CONTENTS_HEADING.test(section.title)) return section.blocks.filter(({ kind }) => kind !== 'directive');
    if (lineCount > 2 && entries.length * 2 > items.length) return items;
    return section.blocks.filter((block) => LINE_OF_LINKS.test(textOf(outline, block).slice(0, MAX_READ_CHARACTERS)));
  });
}

/** Why each of these lines can never leave the file. */
export function fixedLines(outline: Outline): Map<number, string> {
  const { toolBlocks, toolElements, elements, definitions } = outline.spans;
  const generated = outline.sections.filter(({ blocks }) =>
    blocks.some((block) => block.kind === 'comment' && isGeneratedNotice(outline, block)),
  );
  const wrapperTags = elements
    .filter((element) => isWrapper(outline, element))
    .flatMap(({ from, to }) => [from, to].map((line) => ({ from: line, to: line })));
  const kinds: [readonly LineRange[], string][] = [
    [wrapperTags, 'a tag around sections'],
    [definitions, 'link definitions'],
    [outline.imports, 'an @ import'],
    [tablesOfContents(outline), 'a table of contents'],
    [[...toolBlocks, ...toolElements, ...(toolBlocks.length > 0 ? [] : generated)], "another tool's block"],
  ];
  return new Map(kinds.flatMap(([ranges, reason]) => ranges.flatMap(linesIn).map((line) => [line, reason] as const)));
}

/** Every block but the `thrift:` comments is in exactly one unit. */
export function cutIntoUnits(outline: Outline): Unit[] {
  const fixed = fixedLines(outline);
  const reach = new Map<number, number>();
  for (const { from, to } of findTies(outline)) reach.set(from, Math.max(to, reach.get(from) ?? 0));

  const units: Unit[] = [];
  let [tiedUntil, line] = [0, 1];
  for (const section of outline.sections) {
    for (const block of section.blocks.filter(({ kind }) => kind !== 'directive')) {
      const fixedAs = linesIn(block)
        .map((one) => fixed.get(one))
        .find(Boolean);
      const last = units.at(-1);
      // Markup that stays does not hold back the text beside it. A list does keep its lead-in.
      const isApart = [fixedAs, last?.fixedAs].some(
        (why) => why && why !== 'a table of contents' && why !== 'an @ import',
      );
      const staysWithList = block.kind === 'item' && last?.blocks.at(-1)?.kind !== 'comment' && !last?.fixedAs;
      const tokens = countTokens(`${textOf(outline, block)}\n`);
      if (last && block.from <= tiedUntil && (!isApart || staysWithList || fixedAs === last.fixedAs)) {
        last.blocks.push(block);
        Object.assign(last, { to: block.to, tokens: last.tokens + tokens, fixedAs: last.fixedAs ?? fixedAs });
      } else {
        units.push({ from: block.from, to: block.to, section, blocks: [block], tokens, fixedAs });
      }
      for (; line <= block.to; line++) tiedUntil = Math.max(tiedUntil, reach.get(line) ?? 0);
    }
  }
  return units;
}
