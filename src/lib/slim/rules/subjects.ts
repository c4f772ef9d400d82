// Gathers the units that move into topics. A topic follows the outline, so it never holds two unrelated sections.
import { grouped } from '../../base/values.js';
import { type Section, textOf } from '../../text/markdown.js';
import { slugOf } from '../plans/names.js';
import { lineageOf, type Outline, subjectsOf } from '../structure/outline.js';
import { isLabel, type Unit } from '../structure/units.js';
import * as wording from '../structure/wording.js';
import { isGeneral, kindOfHeading } from './headings.js';
import { tokensOf } from './verdicts.js';

export interface Subject {
  /** Not yet unique. */
  name: string;
  units: Unit[];
}

/** An agent opens a topic whole, so a larger one is parted at its subheadings. */
const MAX_TOPIC_TOKENS = 400;
/** With its headings and comments, a topic of this much text comes to about 800 tokens. */
const MAX_GATHERED_TOKENS = 650;
/** A smaller subsection stays with its parent's text. */
const MIN_PART_TOKENS = 70;
/** A smaller topic costs about as much to list and to open as to keep. */
const MIN_TOPIC_TOKENS = 50;

const OPENING_TAG = /^\s*<([A-Za-z][\w-]*)[^<>]*>/;
const isDependent = ({ title }: Section): boolean => wording.DEPENDENT_HEADING.test(wording.prose(title));

function nameOf(outline: Outline, section: Section): string {
  const parent = subjectsOf(outline, section).at(-2);
  const needsParent = isDependent(section) || outline.repeatedTitles.has(section.title);
  return parent && needsParent ? `${slugOf(parent.title)}-${slugOf(section.title)}` : slugOf(section.title);
}

/** Without headings, a bold label, a tag or a short lead-in names a subject. */
function labelOf(outline: Outline, { blocks: [first, second] }: Unit): string | undefined {
  const text = first?.kind === 'paragraph' ? textOf(outline, first) : '';
  const isLeadIn = second !== undefined && text.length < 60 && !/[.!?。]\s*$/.test(text);
  return OPENING_TAG.exec(text)?.[1] ?? (text && (isLabel(text) || isLeadIn) ? text : undefined);
}

function byLabel(outline: Outline, units: readonly Unit[]): Subject[] {
  return units.flatMap((unit) => {
    const label = labelOf(outline, unit);
    return label ? { name: slugOf(label), units: [unit] } : [];
  });
}

/** Many small subsections would still add up to a large topic, so each further batch is named for its first. */
function inBatches(outline: Outline, head: Section, units: readonly Unit[]): Subject[] {
  const batches: Subject[] = [];
  for (const [section, own] of grouped(units, (unit) => unit.section)) {
    const last = batches.at(-1);
    const fits = last && (head.hasOccasion || tokensOf([...last.units, ...own]) <= MAX_GATHERED_TOKENS);
    if (fits) last.units.push(...own);
    else batches.push({ name: nameOf(outline, last ? section : head), units: own });
  }
  return batches;
}

function subjectsUnder(outline: Outline, head: Section, units: readonly Unit[]): Subject[] {
  const depth = lineageOf(head).length;
  const parts = grouped(units, ({ section }) => lineageOf(section)[depth] ?? head);
  const [[only] = [head]] = parts;
  if (parts.size === 1 && only !== head && !head.hasOccasion && !isDependent(only))
    return subjectsUnder(outline, only, units);

  // "Notes" or "Guidelines" is no subject, so what stands under it has nothing in common.
  const isMixed = isDependent(head) || isGeneral(kindOfHeading(head));
  const isLarge = tokensOf(units) > MAX_TOPIC_TOKENS && !head.hasOccasion;
  const standsApart = ([section, own]: [Section, Unit[]]): boolean => {
    if (section === head) return false;
    const below = own.flatMap((unit) => lineageOf(unit.section).slice(depth));
    if (below.some(({ hasOccasion }) => hasOccasion)) return true;
    if (isDependent(section)) return isLarge && tokensOf(own) > MAX_TOPIC_TOKENS;
    return (isMixed && !head.hasOccasion) || (isLarge && tokensOf(own) >= MIN_PART_TOKENS);
  };
  const apart = [...parts].filter(standsApart);
  const parted = new Set(apart.flatMap(([, own]) => own));
  const rest = units.filter((unit) => !parted.has(unit));
  return [
    ...inBatches(outline, head, rest),
    ...apart.flatMap(([section, own]) => subjectsUnder(outline, section, own)),
  ];
}

/** Text under no subject and with no label is in none of them, unless `isAsked` says that it must move. */
export function gatherSubjects(outline: Outline, moved: readonly Unit[], isAsked: (unit: Unit) => boolean): Subject[] {
  const subjects = [...grouped(moved, ({ section }) => subjectsOf(outline, section)[0])].flatMap(([head, units]) => {
    if (head) return subjectsUnder(outline, head, units);
    const asked = units.filter(isAsked);
    const labelled = byLabel(
      outline,
      units.filter((unit) => !isAsked(unit)),
    );
    return asked.length > 0 ? [{ name: 'notes', units: asked }, ...labelled] : labelled;
  });
  return subjects.filter(({ units }) => tokensOf(units) >= MIN_TOPIC_TOKENS || units.some(isAsked));
}
