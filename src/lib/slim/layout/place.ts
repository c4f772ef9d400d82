// The comment that ends each run of moved text, and says where in the outline it belongs:
//
//   <!-- thrift:place 40 at 7 after 301877 before 552190 under 913004 repeats 1 -->
//
// The long numbers are keys of the core's blocks, by their words alone, so a formatter does not change them. Either
// neighbour is enough to find the place, and without both the heading still is.
import { createHash } from 'node:crypto';
import type { Directive } from '../../text/directives.js';

export interface Place {
  /** Sorts the runs that belong between the same two blocks. */
  order: number;
  /** How many blocks of the core were above it. It only breaks ties. */
  at: number;
  /** The blocks above and below it. Absent at the start and the end of the file. */
  after?: string;
  before?: string;
  /** The core's headings over it, outermost first. */
  under: string[];
  /** How many headings at its start are only copies, which say what it is about. */
  repeats: number;
  /** The blank lines above and below it. */
  gap: [number, number];
  /** On a topic's last run: its line in the index as slim wrote it, by which a hand edit is known. */
  label?: string;
}

const MAX_GAP = 100;

export function shortHash(text: string): string {
  return String(createHash('sha256').update(text).digest().readUInt32BE() % 1_000_000).padStart(6, '0');
}

export function keyOf(text: string): string {
  return shortHash(text.replace(/^[\s>]*\d+[.)]|\]\([^()]*\)/gm, '').replace(/[^\p{L}\p{N}]+/gu, ''));
}

export function renderPlace({ order, at, after, before, under, repeats, gap, label }: Place): string {
  const fields = { at, after, before, under: under.join(), repeats, gap: gap.join() !== '1,1' && gap.join(), label };
  const written = Object.entries(fields).flatMap(([name, value]) => (value ? ` ${name} ${value}` : []));
  return `<!-- thrift:place ${order}${written.join('')} -->`;
}

export function placeOf(directive: Directive): Place {
  const field = (name: string): string | undefined => new RegExp(`\\b${name} ([\\d,]+)`).exec(directive.words)?.[1];
  const count = (text: string | undefined): number => Number.parseInt(text ?? '', 10) || 0;
  const [above = 1, below = 1] = (field('gap') ?? '1,1').split(',').map((one) => Math.min(MAX_GAP, count(one)));
  return {
    order: count(directive.words),
    at: count(field('at')),
    after: field('after'),
    before: field('before'),
    under: field('under')?.split(',') ?? [],
    repeats: count(field('repeats')),
    gap: [above, below],
    label: field('label'),
  };
}
