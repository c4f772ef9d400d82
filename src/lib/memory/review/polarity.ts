// What a text asks for and what it rules out, clause by clause. Two wordings of one rule agree in both.
import { termsOf } from '../../text/terms.js';

const asWords = (words: string): string => String.raw`(?<![\p{L}-])(?:${words})(?![\p{L}-])`;

const NEGATION_WORDS = String.raw`not|no|never|cannot|\p{L}{2,6}n['’]t|dont|avoid|without|instead of|rather than|(?<=prefer .{1,60})over|banned|forbidden|prohibited|nicht|nie|niemals|kein\p{L}{0,2}|não|nunca|ne|pas|jamais|non|niet|nooit|geen|не|нет|никогда`;
const NEGATION = new RegExp(`${asWords(NEGATION_WORDS)}|不要|不能|不|没有|禁止|ない|ません|않|금지`, 'giu');
/** The other side of "never", which tells nothing of the subject. */
const EMPHASIS = /,? ?\b(?:always|ever|longer)\b/gi;
/** A comma ends a clause, unless it stands in a list such as "a, b or c". */
const CLAUSE_END = /[.:!?](?=\s|$)|[;\n()—。；，]|\bbut\b|,(?!(?: [^\s,]+,){0,8} (?:n?or|[^\s,]+ (?:n?or|and))\b)/i;
/** After one of these, a negation covers the subject too: "secrets must not be logged". */
const AUXILIARY = /\b(?:must|should|shall|may|can|will|do|does|is|are|be)\s*$/i;
/** "Never merge without a review" asks for a review. */
const CONDITION = /\b(?:without|unless|until|before)\b/i;

export interface Polarity {
  /** In the text's order, without the negations. */
  terms: Set<string>;
  /** Terms that it only ever asks for. */
  affirmed: Set<string>;
  /** For each negation, the terms that it only ever rules out. */
  denials: string[][];
}

function splitAtNegation(clause: string): { asked: string; denied: string } {
  const [negation] = clause.matchAll(NEGATION);
  if (!negation) return { asked: clause, denied: '' };
  const [before, after] = [clause.slice(0, negation.index), clause.slice(negation.index + negation[0].length)];
  if (CONDITION.test(after)) return { asked: `${before} ${after}`, denied: '' };
  const coversAll = AUXILIARY.test(before) || /^cannot|['’]t$/i.test(negation[0]) || termsOf(after).length === 0;
  return coversAll ? { asked: '', denied: `${before} ${after}` } : { asked: before, denied: after };
}

export function polarityOf(text: string): Polarity {
  const termsIn = (part: string): string[] => termsOf(part.replace(NEGATION, ' '));
  const plain = text.replace(EMPHASIS, ' ');
  if (plain.search(NEGATION) < 0) {
    const terms = new Set(termsOf(plain));
    return { terms, affirmed: terms, denials: [] };
  }
  const clauses = plain.split(CLAUSE_END).map(splitAtNegation);
  const asked = new Set(clauses.flatMap((clause) => termsIn(clause.asked)));
  const denials = clauses.map((clause) => termsIn(clause.denied));
  const denied = new Set(denials.flat());
  return {
    terms: new Set(termsIn(plain)),
    affirmed: new Set([...asked].filter((term) => !denied.has(term))),
    denials: denials.map((terms) => terms.filter((term) => !asked.has(term))),
  };
}

/** Whether `other` asks for most of something that `one` rules out, and rules out no part of it. */
function overrules(one: Polarity, other: Polarity): boolean {
  const deniedThere = new Set(other.denials.flat());
  return one.denials.some((terms) => {
    const asked = terms.filter((term) => other.affirmed.has(term));
    return asked.length > terms.length / 2 && !terms.some((term) => deniedThere.has(term));
  });
}

export function contradict(a: Polarity, b: Polarity): boolean {
  const deniesSome = (one: Polarity, other: Polarity): boolean =>
    one.denials.flat().some((term) => other.affirmed.has(term));
  // "Tabs, not spaces" beside "spaces, not tabs".
  const areSwapped = deniesSome(a, b) && deniesSome(b, a);
  return areSwapped || overrules(a, b) || overrules(b, a);
}
