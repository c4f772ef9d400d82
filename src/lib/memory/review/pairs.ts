// Finds memories that say nearly the same, or the same but for a number or a negation.
import type { MemoryRecord } from '../store/record.js';
import { contradict, type Polarity, polarityOf } from './polarity.js';

export interface Pair {
  older: MemoryRecord;
  newer: MemoryRecord;
  /** What they disagree in. Absent for a near duplicate. */
  differsIn?: 'number' | 'negation';
}

/** A text without its numbers and negations, which are compared apart. */
interface Statement extends Polarity {
  record: MemoryRecord;
  numbers: string[];
}

const NUMBER_WORDS = new Map([
  ...'zero one two three four five six seven eight nine ten eleven twelve'.split(' ').map((word, at) => [word, at]),
  ...'twenty thirty forty fifty sixty seventy eighty ninety hundred'.split(' ').map((word, at) => [word, 20 + at * 10]),
] as [string, number][]);
/** With its sign, and a unit of time or size that is written onto it. */
const DIGITS = String.raw`(?:(?<![\p{L}\d-])-)?\d+(?:[.,:]\d+)*(?:(?:ms|[smhd]|[kmg]i?b)\b)?`;
const NUMBER = new RegExp(
  String.raw`${DIGITS}|\b(?:${[...NUMBER_WORDS.keys()].join('|')})\b|[一二两三四五六七八九十百千万]+`,
  'giu',
);

/** Shares of terms in common, as Dice's coefficient. */
const NEAR = 0.7;
/** Where each has a word of its own and a number differs too, they are mostly about two things. */
const SAME_SUBJECT = 0.85;
/** A rewording keeps some of the rarest terms. These two bound the comparisons for each memory. */
const RAREST_TERMS = 4;
const LATEST_PER_TERM = 12;

function numberIn(match: string): string {
  const written = match.toLowerCase();
  return String(NUMBER_WORDS.get(written) ?? written.replace(/,(?=\d{3}\b)/g, ''));
}

/** `30s` is not `30ms`, but either may be `30`. */
const isSameNumber = (a: string, b: string): boolean =>
  a === b || [a, b].some((bare) => [a, b].every((one) => one.replace(/[a-z]+$/, '') === bare));

function statementOf(record: MemoryRecord): Statement {
  const numbers = record.text.match(NUMBER)?.map(numberIn) ?? [];
  return { record, numbers, ...polarityOf(record.text.replace(NUMBER, ' ')) };
}

function differenceOf(a: Statement, b: Statement): Pair['differsIn'] {
  const lacks = (one: Statement, other: Statement): boolean =>
    other.numbers.some((theirs) => !one.numbers.some((own) => isSameNumber(own, theirs)));
  if (lacks(a, b) && lacks(b, a)) return 'number';
  // "3 times in 5 seconds" beside "5 times in 3 seconds".
  const isSameWording = a.numbers.length === b.numbers.length && [...a.terms].join() === [...b.terms].join();
  if (isSameWording && a.numbers.some((one, at) => !isSameNumber(one, b.numbers[at] ?? ''))) return 'number';
  return contradict(a, b) ? 'negation' : undefined;
}

/** 0 unless they are a pair. A disagreement outranks any likeness. */
function strengthOf(a: Statement, b: Statement): number {
  let shared = 0;
  for (const term of a.terms) if (b.terms.has(term)) shared++;
  const closeness = (2 * shared) / (a.terms.size + b.terms.size);
  if (closeness < NEAR) return 0;
  const difference = differenceOf(a, b);
  const eachHasItsOwn = shared < Math.min(a.terms.size, b.terms.size);
  if (difference === 'number' && eachHasItsOwn && closeness < SAME_SUBJECT) return 0;
  return closeness + (difference ? 1 : 0);
}

/** Each memory with the earlier one that it is closest to, of those that `mayPair` allows. `records` is oldest first. */
export function findPairs(
  records: readonly MemoryRecord[],
  mayPair: (older: MemoryRecord, newer: MemoryRecord) => boolean,
): Pair[] {
  const statements = records.map(statementOf);
  const counts = new Map<string, number>();
  for (const { terms } of statements) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const countOf = (term: string): number => counts.get(term) as number;

  const holders = new Map<string, Statement[]>();
  return statements.flatMap((statement) => {
    const shared = [...statement.terms].filter((term) => countOf(term) > 1);
    const rarest = shared.sort((a, b) => countOf(a) - countOf(b) || (a < b ? -1 : 1)).slice(0, RAREST_TERMS);
    // In a large store every term is common, but their combination is not.
    const keys = rarest.length > 1 ? [...rarest, rarest.join(' ')] : rarest;
    let best: { other: Statement; strength: number } | undefined;
    for (const other of new Set(keys.flatMap((key) => holders.get(key)?.slice(-LATEST_PER_TERM) ?? []))) {
      const strength = strengthOf(other, statement);
      if (strength > (best?.strength ?? 0) && mayPair(other.record, statement.record)) best = { other, strength };
    }
    for (const key of keys) if (!holders.get(key)?.push(statement)) holders.set(key, [statement]);
    if (!best) return [];
    return { older: best.other.record, newer: statement.record, differsIn: differenceOf(best.other, statement) };
  });
}
