// Turns a plan into the text of a core and its topics. `assemble.ts` is the reverse.
import { grouped } from '../../base/values.js';
import { isBlank, type LineRange, linesIn, type Section, textOf } from '../../text/markdown.js';
import { readTopicFile, renderWords, type TopicWords } from '../../topics/topic-file.js';
import type { Plan } from '../plans/plan.js';
import { type Outline, readOutline, subjectsOf } from '../structure/outline.js';
import { definedLabel } from '../structure/spans.js';
import { anchorsOf, LIST_ITEM } from './anchors.js';
import { type Homes, homesOf, type Run, runsOf } from './homes.js';
import { headingLabel, labelOf, type Site, topicsFolderOf } from './index-lines.js';
import { keyOf, type Place, renderPlace } from './place.js';
import { type HeadingFinder, headingFinder, linksMovedTo } from './relink.js';

export interface LaidOutTopic {
  name: string;
  /** From the project's root. */
  path: string;
  text: string;
  runs: Run[];
  /** Its own, without their parents'. */
  headings: string[];
  /** For its line in the index. */
  label: string;
  /** The plan's, together with those written in its text. */
  words: TopicWords;
}

export interface Layout {
  homes: Homes;
  /** Without the index. */
  coreLines: string[];
  topics: LaidOutTopic[];
  findHeading: HeadingFinder;
}

/** Picks the places that a topic's runs are written with, given those that fit the new core. */
export type PlaceChooser = (runs: readonly Run[], fresh: readonly Place[]) => readonly Place[];

const MAX_LEAD_WORDS = 6;

function blanksFrom({ lines }: Outline, line: number, step: 1 | -1): number {
  let count = 0;
  while (isBlank(lines[line - 1 + step * (count + 1)])) count++;
  return count;
}

/** The lines that stay, by number, with 0 for a blank line that stands where text left. */
function coreNumbers(outline: Outline, homes: Homes): number[] {
  const numbers: number[] = [];
  let previous = 0;
  for (const [at, text] of outline.lines.entries()) {
    const line = at + 1;
    if (isBlank(text) || homes.has(line)) continue;
    const above = blanksFrom(outline, line, -1);
    const isTightList = LIST_ITEM.test(text) && above === 0 && blanksFrom(outline, previous, 1) === 0;
    if (line - above - 1 === previous) for (let blank = line - above; blank < line; blank++) numbers.push(blank);
    else if (previous > 0 && !isTightList) numbers.push(0);
    numbers.push(line);
    previous = line;
  }
  return numbers;
}

/** The headings that a topic must repeat above each of its runs, to say what the run is about. */
function repeatedHeadings(outline: Outline, runs: readonly Run[]): Map<Run, Section[]> {
  const open = new Map<string, Section[]>();
  return new Map(
    runs.map((run) => {
      const over = subjectsOf(outline, outline.sectionAt[run.from]).filter(({ from }) => from < run.from);
      const repeated = over.filter((section) => !open.get(run.topic)?.includes(section));
      open.set(run.topic, subjectsOf(outline, outline.sectionAt[run.to]));
      return [run, repeated];
    }),
  );
}

const sectionsIn = ({ sectionAt }: Outline, range: LineRange): Section[] =>
  [...new Set(sectionAt.slice(range.from, range.to + 1))].flatMap((section) => section ?? []);

/** Text under no heading of its own is named by its first words. */
function ownHeadings(outline: Outline, runs: readonly Run[]): string[] {
  const titles = runs.flatMap((run) =>
    sectionsIn(outline, run).flatMap((section) => {
      const first = section.blocks.find(
        ({ kind, from, to }) => to >= run.from && from <= run.to && kind !== 'directive' && kind !== 'rule',
      );
      const lead = first ? textOf(outline, first).replace(/^\P{L}+/u, '') : '';
      const [phrase = ''] = lead.split(/[:：。，,;|>\n]|\.\s|\*\*/, 1);
      if (section.level > 0 && section !== outline.title) return first || section.from >= run.from ? section.title : [];
      return phrase.split(' ').slice(0, MAX_LEAD_WORDS).join(' ');
    }),
  );
  // A bare heading is a parent like any other, unless the topic holds all that is below it.
  const isPartParent = (title: string): boolean =>
    runs.some((run) =>
      sectionsIn(outline, run).some(
        (section) =>
          section.title === title &&
          section.blocks.length === 0 &&
          outline.extentOf(section).to > run.to + blanksFrom(outline, run.to, 1),
      ),
    );
  const own = titles.filter((title) => !isPartParent(title));
  return [...new Set((own.length > 0 ? own : titles).map((title) => headingLabel({ title })))].filter(Boolean);
}

function placesOf(
  outline: Outline,
  runs: ReadonlyMap<Run, Section[]>,
  numbers: readonly number[],
  core: Outline,
): Place[] {
  const anchors = anchorsOf(core).map((anchor) => ({ ...anchor, origin: numbers[anchor.from - 1] ?? 0 }));
  const keyAt = new Map(anchors.map(({ origin, key }) => [origin, key]));
  let at = 0;
  return [...runs].map(([run, repeated]) => {
    while ((anchors[at]?.origin ?? run.from) < run.from) at++;
    const isLast = run.to + blanksFrom(outline, run.to, 1) === outline.lines.length;
    return {
      order: run.from,
      at,
      after: anchors[at - 1]?.key,
      before: anchors[at]?.key,
      under: subjectsOf(outline, outline.sectionAt[run.from]).flatMap(({ from }) => keyAt.get(from) ?? []),
      repeats: repeated.length,
      gap: [blanksFrom(outline, run.from, -1), isLast ? 1 : blanksFrom(outline, run.to, 1)],
    };
  });
}

/** The link definitions that a topic's text uses and does not hold. */
function borrowedDefinitions(outline: Outline, text: string, isOwn: (line: number) => boolean): number[] {
  const used = text.toLowerCase();
  return outline.spans.definitions
    .flatMap(linesIn)
    .filter((line) => !isOwn(line) && used.includes(`[${definedLabel(outline.lines[line - 1] ?? '')}]`));
}

export function layOut(outline: Outline, plan: Plan, site: Site, choose: PlaceChooser = (_, fresh) => fresh): Layout {
  const homes = homesOf(outline, plan);
  const runs = runsOf(outline, homes);
  const repeated = repeatedHeadings(outline, runs);
  const byTopic = grouped(runs, ({ topic }) => topic);
  const pathOf = (name: string): string => `${topicsFolderOf(site)}/${name}.md`;

  const headed = outline.sections.filter(({ heading }) => heading);
  const headingsOf = (run: Run): Section[] => [
    ...(repeated.get(run) ?? []),
    ...sectionsIn(outline, run).filter(({ heading }) => heading && heading.from >= run.from),
  ];
  const findHeading = headingFinder(
    outline,
    new Map([
      [site.source, headed.filter(({ from }) => !homes.has(from))],
      ...[...byTopic].map(([name, own]) => [pathOf(name), own.flatMap(headingsOf)] as const),
    ]),
  );
  const lineIn = (file: string, line: number): string => {
    const text = outline.lines[line - 1] ?? '';
    const isLiteral = outline.spans.codeLines.has(line) || !outline.sectionAt[line];
    return isLiteral ? text : linksMovedTo(file, text, site.source, findHeading);
  };

  const numbers = coreNumbers(outline, homes);
  const coreLines = numbers.map((line) => lineIn(site.source, line));
  const chosen = choose(runs, placesOf(outline, repeated, numbers, readOutline(coreLines.join('\n'))));
  const places = new Map(runs.map((run, at) => [run, chosen[at] as Place]));

  const wordsByName = new Map(plan.map((topic) => [topic.name, topic]));
  const topics = [...byTopic].map(([name, own]): LaidOutTopic => {
    const path = pathOf(name);
    const textAt = (range: LineRange): string =>
      linesIn(range)
        .map((line) => lineIn(path, line))
        .join('\n');
    const bodies = own.map((run) => {
      const parts = [...(repeated.get(run) ?? []).flatMap(({ heading }) => heading ?? []), run];
      const gapAbove = (at: number): string => (parts[at - 1]?.to === (parts[at]?.from ?? 0) - 1 ? '\n' : '\n\n');
      return parts.map((part, at) => (at > 0 ? gapAbove(at) : '') + textAt(part)).join('');
    });
    const planned = renderWords(wordsByName.get(name) ?? {});
    const { text, hasPlace: _, ...words } = readTopicFile([...bodies, ...planned].join('\n'));
    const headings = ownHeadings(outline, own);
    const label = labelOf(name, { when: words.when, text }, headings);
    const marked = own.map((run, at) => {
      const place = { ...(places.get(run) as Place), label: run === own.at(-1) ? keyOf(label) : undefined };
      return `${bodies[at]}\n\n${renderPlace(place)}`;
    });
    const definitions = borrowedDefinitions(outline, text, (line) => homes.get(line) === name).map((line) =>
      lineIn(path, line),
    );
    const footer = [...planned, ...(definitions.length > 0 ? ['', ...definitions] : [])];
    return { name, path, text: `${[marked.join('\n\n'), ...footer].join('\n')}\n`, runs: own, headings, label, words };
  });
  return { homes, coreLines, topics, findHeading };
}
