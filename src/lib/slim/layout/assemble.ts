// Puts a core and its topics together again, each run in its place in the outline.
import { grouped } from '../../base/values.js';
import { isBlank, linesIn, parseMarkdown, textOf } from '../../text/markdown.js';
import type { TopicWords } from '../../topics/topic-file.js';
import { findIndex } from '../../topics/topic-index.js';
import { readOutline } from '../structure/outline.js';
import { definedLabel, findSpans } from '../structure/spans.js';
import { type Anchor, anchorsOf, type Found, LIST_ITEM, PlaceFinder } from './anchors.js';
import { endOfIndex } from './index-lines.js';
import { escapePath } from './links.js';
import { keyOf, type Place } from './place.js';
import { type ReadRun, readRuns, withoutOuterBlanks } from './read-runs.js';
import { linksMovedBack } from './relink.js';

export interface Parts {
  source: string;
  core: string;
  topics: readonly { path: string; text: string }[];
}

export interface WholeLine {
  text: string;
  /** The topic's path. Absent for the core. */
  topic?: string;
  /** On the first line of a run. */
  place?: Place;
}

export interface Assembled {
  /** Ends on a line that is not blank. */
  lines: WholeLine[];
  /** By the topic's path. */
  planned: Map<string, TopicWords>;
}

interface Heading {
  level: number;
  key: string;
  lines: string[];
}

/** A run, or a part of one, without the copies of headings that it starts with. */
interface Stretch {
  topic: string;
  hasPlace: boolean;
  place: Place;
  copies: Heading[];
  lines: string[];
  /** Of its own headings. */
  levels: number[];
  gap: readonly [number, number];
}

type PlacedRun = Stretch & Found;

const AT_THE_END: Place = { order: Number.MAX_SAFE_INTEGER, at: 0, under: [], repeats: 0, gap: [1, 1] };

/** @param keepsNotes whether text that a person put under the index's heading counts as the file's. */
function withoutIndex(core: string, keepsNotes: boolean): { lines: string[]; linesAbove: number } {
  const coreLines = core.split('\n');
  const index = findIndex(coreLines);
  if (!index) return { lines: coreLines, linesAbove: coreLines.length };
  const end = endOfIndex({ coreLines, index }) + 1;
  const above = coreLines.slice(0, coreLines.findLastIndex((line, at) => at < index.from && !isBlank(line)) + 1);
  const notes = coreLines
    .slice(0, keepsNotes ? end : 0)
    .filter((_, at) => at >= index.from && !index.positions.has(at));
  const below = [notes, coreLines.slice(end)].map(withoutOuterBlanks).filter((lines) => lines.length > 0);
  const lines = [...above, ...below.flatMap((some, at) => (above.length + at > 0 ? ['', ...some] : some))];
  return { lines, linesAbove: above.length };
}

/** Parsed below a line of text, since a run that starts with `---` has no front matter. */
function headingsIn(lines: readonly string[]): (Heading & { from: number; startsBare: boolean })[] {
  const document = parseMarkdown(['', ...lines].join('\n'));
  let isBare = true;
  return document.sections.flatMap(({ heading, level, blocks }) => {
    const startsBare = isBare;
    isBare &&= blocks.every(({ kind }) => kind === 'directive' && level > 0);
    if (!heading) return [];
    const text = textOf(document, heading);
    return { level, key: keyOf(text), lines: text.split('\n'), from: heading.from - 2, startsBare };
  });
}

/** Text that goes on with a section, and the sections after it, may have to part if the core was edited. */
function stretchesOf(run: ReadRun): Stretch[] {
  const place = run.place ?? AT_THE_END;
  const headings = headingsIn(run.lines);
  const copies = headings.slice(0, place.repeats).filter(({ startsBare }) => startsBare);
  const own = headings.slice(copies.length);
  const copied = new Set(copies.flatMap(({ from, lines }) => linesIn({ from, to: from + lines.length - 1 })));
  const cut = own[0]?.from ?? run.lines.length;
  // A copy goes with the blank line below it.
  const above = run.lines.slice(0, cut).filter((line, at) => !copied.has(at) && !(copied.has(at - 1) && isBlank(line)));
  const [text, sections] = [withoutOuterBlanks(above), run.lines.slice(cut)];
  const gapAbove = copies.length > 0 && !isBlank(run.lines[Math.max(...copied) + 1]) ? 0 : place.gap[0];
  const between = above.length - above.findLastIndex((line) => !isBlank(line)) - 1;
  const levels = own.map(({ level }) => level);
  const stretch = { topic: run.topic, hasPlace: !!run.place, place, copies, gap: [gapAbove, place.gap[1]] as const };
  if (text.length === 0) return sections.length > 0 ? [{ ...stretch, lines: sections, levels }] : [];
  const rest = { ...stretch, copies: [], lines: sections, levels, gap: [between, place.gap[1]] as const };
  return [{ ...stretch, lines: text, levels: [] }, ...(sections.length > 0 ? [rest] : [])];
}

function placeRuns(runs: readonly ReadRun[], finder: PlaceFinder, end: number): PlacedRun[] {
  const placed: PlacedRun[] = [];
  for (const stretch of runs.flatMap(stretchesOf).sort((one, other) => one.place.order - other.place.order)) {
    const { place, levels, hasPlace } = stretch;
    const found = hasPlace ? finder.find(place, levels) : { position: end, isExact: false, isInSection: false };
    const previous = placed.at(-1);
    const isBeside = previous && previous.place.after === place.after && previous.place.before === place.before;
    if (isBeside && !found.isExact) found.position = Math.max(found.position, previous.position);
    placed.push({ ...stretch, ...found });
  }
  return placed;
}

/** The whole file as it grows, with the headings that are open at its end. */
class Whole {
  readonly lines: WholeLine[] = [];
  private open: (Heading & { at?: number })[] = [];

  addBlanks(count: number): void {
    for (let added = 0; added < count; added++) this.lines.push({ text: '' });
  }

  addCore(lines: readonly string[], { level, key }: Anchor): void {
    if (level > 0) this.enter({ level, key, lines: [...lines], at: this.lines.length });
    for (const text of lines) this.lines.push({ text });
  }

  addRun(run: PlacedRun): void {
    const { topic, place, gap, isExact } = run;
    const missing = run.copies.filter((copy) => !this.settle(copy, run));
    const lines = [...missing.flatMap((copy) => [...copy.lines, '']), ...run.lines];
    // Text that lost its neighbour must not run into another paragraph.
    const fitsTightly = isExact || LIST_ITEM.test(lines[0] ?? '') || /^\s*<!--/.test(lines[0] ?? '');
    if (this.lines.length > 0 || isExact) this.addBlanks(fitsTightly ? gap[0] : Math.max(1, gap[0]));
    for (const heading of headingsIn(lines)) this.enter(heading);
    for (const [at, text] of lines.entries()) this.lines.push({ text, topic, place: at === 0 ? place : undefined });
  }

  private enter(heading: Heading & { at?: number }): void {
    this.open = [...this.open.filter(({ level }) => level < heading.level), heading];
  }

  /** Whether the file already has the heading that this is a copy of. An edit of either counts. */
  private settle(copy: Heading, { place, isInSection, isExact }: PlacedRun): boolean {
    const original = this.open.find(({ level }) => level === copy.level);
    if (original?.key === copy.key) return true;
    if (original?.at === undefined) return false;
    if (place.under.includes(copy.key)) return isInSection;
    if (!place.under.includes(original.key) || !isExact || copy.lines.length !== original.lines.length) return false;
    this.lines.splice(original.at, copy.lines.length, ...copy.lines.map((text) => ({ text })));
    return true;
  }
}

function withLinksBack(file: string, text: string, { source, topics }: Parts): string {
  const own = new Set(topics.map(({ path }) => escapePath(path)));
  const document = parseMarkdown(text);
  const { codeLines } = findSpans(document);
  const isLiteral = (line: number): boolean => codeLines.has(line) || line <= (document.frontMatter?.to ?? 0);
  return document.lines
    .map((line, at) => (isLiteral(at + 1) ? line : linksMovedBack(file, line, source, own)))
    .join('\n');
}

export function assemble(parts: Parts, { keepsNotes = true } = {}): Assembled {
  const { lines, linesAbove } = withoutIndex(withLinksBack(parts.source, parts.core, parts), keepsNotes);
  const core = readOutline(lines.join('\n'));
  const anchors = anchorsOf(core);
  const defined = new Set(core.spans.definitions.flatMap(linesIn).map((line) => definedLabel(lines[line - 1] ?? '')));
  const topics = parts.topics.map(({ path, text }) => ({
    path,
    ...readRuns(path, withLinksBack(path, text, parts), (label) => defined.has(label)),
  }));
  const finder = new PlaceFinder(anchors, anchors.filter(({ from }) => from <= linesAbove).length);
  const placed = placeRuns(
    topics.flatMap(({ runs }) => runs),
    finder,
    anchors.length,
  );
  const byPosition = grouped(placed, ({ position }) => position);

  const whole = new Whole();
  for (let position = 0; position <= anchors.length; position++) {
    const runs = byPosition.get(position) ?? [];
    for (const run of runs) whole.addRun(run);
    const [anchor, last] = [anchors[position], runs.at(-1)];
    if (!anchor) break;
    const own = lines.slice(anchor.from - 1, anchor.to);
    if (last) whole.addBlanks(last.isExact || LIST_ITEM.test(own[0] ?? '') ? last.gap[1] : Math.max(1, last.gap[1]));
    else for (const text of lines.slice(anchors[position - 1]?.to ?? 0, anchor.from - 1)) whole.lines.push({ text });
    whole.addCore(own, anchor);
  }
  return { lines: whole.lines, planned: new Map(topics.map(({ path, planned }) => [path, planned])) };
}
