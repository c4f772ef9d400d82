// The blocks of a core, between which moved text has its places.
import { isBlank, type LineRange, linesIn, textOf } from '../../text/markdown.js';
import type { Outline } from '../structure/outline.js';
import { markupLines } from '../structure/spans.js';
import { keyOf, type Place } from './place.js';

export interface Anchor extends LineRange {
  key: string;
  /** 0 unless it is a heading. */
  level: number;
  /** It is about no heading above it, so any text may precede it. */
  isMarkup: boolean;
  /** Nothing may be put above it: it is inside another tool's block, an item or a table. */
  isInner: boolean;
}

export const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;

export function anchorsOf(core: Outline): Anchor[] {
  const { lines, spans } = core;
  const markup = markupLines(core);
  const fenced = new Set(spans.fences.flatMap(({ from, to }) => linesIn({ from: from + 1, to })));
  const inTool = new Set(spans.toolBlocks.flatMap(({ from, to }) => linesIn({ from: from + 1, to })));
  const anchors: Omit<Anchor, 'key'>[] = [];
  const add = ({ from, to }: LineRange, level: number, isInner: boolean): void =>
    void anchors.push({ from, to, level, isMarkup: markup.has(from), isInner: isInner || inTool.has(from) });

  if (core.frontMatter) add(core.frontMatter, 0, false);
  for (const { heading, level, blocks } of core.sections) {
    if (heading) add(heading, level, false);
    for (const block of blocks) {
      add({ from: block.from, to: block.from }, 0, block.kind === 'row');
      // A plan may cut between the parts of an item.
      for (const line of linesIn(block).filter((one) => one > block.from && !isBlank(lines[one - 1]))) {
        const isPart = isBlank(lines[line - 2]) || LIST_ITEM.test(lines[line - 1] ?? '');
        if (isPart && !fenced.has(line)) add({ from: line, to: line }, 0, true);
        else (anchors.at(-1) as Anchor).to = line;
      }
    }
  }
  return anchors.map((anchor) => ({ ...anchor, key: keyOf(textOf(core, anchor)) }));
}

export interface Found {
  /** How many anchors are above it. */
  position: number;
  /** Both neighbours are as they were. */
  isExact: boolean;
  /** A neighbour shows that it is still in its section, whatever that is called now. */
  isInSection: boolean;
}

/** Finds places in a core that may have been edited. Give it the places in their order. */
export class PlaceFinder {
  private readonly byKey = new Map<string, number[]>();
  /** How far the last place that was found had shifted. */
  private drift = 0;

  /** @param end where the file ended when it was slimmed: what was written below the index comes after all runs. */
  constructor(
    private readonly anchors: readonly Anchor[],
    private readonly end: number,
  ) {
    for (const [at, { key }] of anchors.entries()) if (!this.byKey.get(key)?.push(at)) this.byKey.set(key, [at]);
  }

  /** @param levels those of the text's own headings. Text that has any starts with one. */
  find(place: Place, levels: readonly number[]): Found {
    const found = this.byNeighbours(place, levels[0] ?? Number.POSITIVE_INFINITY);
    // A heading that is put above text of the core would take that text over.
    const isAdrift = place.under.length > 0 && !found.isInSection;
    const topLevel = levels.reduce((top, level) => Math.min(top, level), Number.POSITIVE_INFINITY);
    const endsSection = ({ level, isMarkup }: Anchor, at: number): boolean =>
      at === this.end || isMarkup || (level > 0 && level <= topLevel);
    const takesOver = levels.length > 0 || isAdrift;
    const position =
      found.isExact && !takesOver
        ? found.position
        : this.next(found.position, (anchor, at) => !anchor.isInner && (!takesOver || endsSection(anchor, at)));
    this.drift = found.position - place.at;
    return { ...found, position, isExact: found.isExact && position === found.position };
  }

  /** @param ownLevel a heading above this level, written since, would adopt the text. */
  private byNeighbours(place: Place, ownLevel: number): Found {
    const expected = place.at + this.drift;
    const nearest = (positions: readonly number[]): number | undefined =>
      positions.toSorted((one, other) => Math.abs(one - expected) - Math.abs(other - expected))[0];
    const afters = place.after ? this.withKey(place.after).map((at) => at + 1) : [0];
    const befores = place.before ? this.withKey(place.before) : [this.end, this.anchors.length];
    const exact = nearest(afters.filter((at) => befores.includes(at)));
    if (exact !== undefined) return { position: exact, isExact: true, isInSection: true };

    const namesakes = this.withKey(place.under.at(-1)).filter((at) => this.anchors[at]?.level);
    const holdsNeighbour = (at: number): boolean =>
      [...afters, ...befores].some((one) => one > at && one <= this.endOf(at));
    const heading = nearest(namesakes.filter(holdsNeighbour)) ?? nearest(namesakes);
    const [first, last] = heading === undefined ? [0, this.anchors.length] : [heading + 1, this.endOf(heading)];
    const after = nearest(afters.filter((at) => at >= first && at <= last));
    const later = befores.filter((at) => at >= (after ?? first) && at <= last);
    const before = place.before ? nearest(later) : later[0];
    const adopts = ({ level }: Anchor): boolean => level > 0 && level < ownLevel;
    const limit = after === undefined && heading === undefined ? last : this.next(after ?? first, adopts);
    return {
      position: Math.min(limit, before ?? after ?? Math.max(first, expected)),
      isExact: false,
      isInSection: heading !== undefined || after !== undefined || this.anchors[before ?? -1]?.level === 0,
    };
  }

  private withKey(key: string | undefined): number[] {
    return this.byKey.get(key ?? '') ?? [];
  }

  private next(from: number, accepts: (anchor: Anchor, at: number) => boolean): number {
    let at = from;
    while (at < this.anchors.length && !accepts(this.anchors[at] as Anchor, at)) at++;
    return at;
  }

  private endOf(heading: number): number {
    const own = this.anchors[heading]?.level ?? 0;
    return this.next(heading + 1, ({ level }) => level > 0 && level <= own);
  }
}
