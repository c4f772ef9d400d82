// What a heading says about the tasks that need the text below it.
import type { Section } from '../../text/markdown.js';
import * as wording from '../structure/wording.js';

/**
 * - `binding`, `general`: it names no subject, as "Non-negotiables" and "Guidelines" do.
 * - `form`: it names what all work must look like or go through, such as its style or its commits.
 * - `routine`: it names only what most tasks do, such as building and testing.
 * - `reference`, `occasion`, `part`: it is plainly for looking up, for one kind of task, or about one named thing.
 * - `unclear`: only its text can tell.
 */
export type HeadingKind = 'binding' | 'general' | 'form' | 'routine' | 'reference' | 'occasion' | 'part' | 'unclear';

/** Code, a file's name or a word such as `SwiftUI`. */
const IDENTIFIER = /§|\p{L}[._]\p{L}|\p{Ll}\p{Lu}/u;

const STEM_LETTERS = 5;

/** The words that are left once those are gone that would fit any work. */
function subjectWords(text: string): string[] {
  const general = [wording.BINDING_HEADING, wording.RULES_HEADING, wording.GENERAL_WORD];
  return general.reduce((rest, words) => words.removeFrom(rest), text).match(/\p{sc=Han}{1,2}|[\p{L}§]+/gu) ?? [];
}

export const hasSubject = (text: string): boolean => subjectWords(text).length > 0;

/** "Invoice rules" over text that speaks of invoices names its subject. "House rules" hardly does. */
export function namesSubjectOf({ title }: Section, text: string): boolean {
  const lowered = text.toLowerCase();
  const stems = subjectWords(wording.prose(title)).map((word) => word.slice(0, STEM_LETTERS));
  return stems.some((stem) => stem.length > 1 && lowered.split(stem).length > 2);
}

export function kindOfHeading({ title }: Section): HeadingKind {
  const text = wording.prose(title.replace(/(?<!non)[-_]/gi, ' '));
  const isBinding = wording.BINDING_HEADING.test(text) || wording.BAN_HEADING.test(text);
  if (isBinding && !hasSubject(text)) return 'binding';
  if (wording.OCCASION_HEADING.test(text) && hasSubject(text)) return 'occasion';
  if (wording.FORM_HEADING.test(text) || wording.EVERY_TASK.test(text)) return 'form';
  const stressesRules = isBinding && wording.RULES_HEADING.test(wording.BINDING_HEADING.removeFrom(text));
  if (stressesRules || !hasSubject(text)) return 'general';
  if (!hasSubject(wording.ROUTINE_WORD.removeFrom(text))) return 'routine';
  if (wording.REFERENCE_HEADING.test(text) && !wording.RULES_HEADING.test(text)) return 'reference';
  return IDENTIFIER.test(text) ? 'part' : 'unclear';
}

export const isGeneral = (kind?: HeadingKind): boolean => kind === 'binding' || kind === 'general' || kind === 'form';
