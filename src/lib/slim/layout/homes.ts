// Settles which file each line of a plan goes to, and cuts the moved lines into runs.
import { directivesOf } from '../../text/directives.js';
import { isBlank, type LineRange, linesIn, type Section, textOf } from '../../text/markdown.js';
import type { Plan } from '../plans/plan.js';
import type { Outline } from '../structure/outline.js';
import { markupLines } from '../structure/spans.js';

/** The topic's name for each line that moves, by its number. Blank lines have no home. */
export type Homes = ReadonlyMap<number, string>;

/** Lines that were neighbours and move to the same topic. It starts and ends on a line that is not blank. */
export interface Run extends LineRange {
  topic: string;
}

/** Headings, `thrift:` comments and horizontal rules say nothing themselves, and go where their text goes. */
export function homesOf(outline: Outline, plan: Plan): Homes {
  const homes = new Map<number, string>();
  const put = (range: LineRange, topic: string | undefined): void => {
    for (const line of linesIn(range)) {
      if (topic !== undefined && outline.sectionAt[line] && !isBlank(outline.lines[line - 1])) homes.set(line, topic);
      else homes.delete(line);
    }
  };
  for (const { name, ranges } of plan) for (const range of ranges) put(range, name);

  const markup = markupLines(outline);
  const { toolBlocks, toolElements } = outline.spans;
  const toolLines = new Set([...toolBlocks, ...toolElements].flatMap(linesIn));
  const imports = new Set(outline.imports.map(({ from }) => from));
  const below = new Map<Section, { staysInCore: boolean; firstTopic?: string }>();
  for (const section of outline.sections.toReversed()) {
    const { heading, blocks, parent } = section;
    const text = blocks
      .filter(({ kind }) => kind !== 'directive' && kind !== 'rule')
      .flatMap(linesIn)
      .filter((line) => !isBlank(outline.lines[line - 1]) && (homes.has(line) || !markup.has(line)));
    const inherited = below.get(section);
    const isEmpty = text.length === 0 && !inherited;
    const firstTopic = isEmpty
      ? homes.get(section.from)
      : (text.map((line) => homes.get(line)).find(Boolean) ?? inherited?.firstTopic);
    const isPinned = !homes.has(section.from) && (toolLines.has(section.from) || imports.has(section.from));
    const staysInCore =
      section === outline.title ||
      isPinned ||
      firstTopic === undefined ||
      inherited?.staysInCore === true ||
      text.some((line) => !homes.has(line));
    if (heading) put(heading, staysInCore ? undefined : firstTopic);

    let previous = heading?.to ?? 0;
    for (const block of blocks) {
      const isFree = !homes.has(block.from) && !toolLines.has(block.from);
      const isAlways = directivesOf(textOf(outline, block)).some(({ name }) => name === 'always');
      const isForCore = staysInCore && (section === outline.title || isAlways);
      if (block.kind === 'directive' && isFree && !isForCore) put(block, firstTopic);
      if (block.kind === 'rule' && isFree) put(block, homes.get(previous));
      previous = block.to;
    }
    const later = parent && below.get(parent);
    if (parent)
      below.set(parent, {
        staysInCore: staysInCore || later?.staysInCore === true,
        firstTopic: firstTopic ?? later?.firstTopic,
      });
  }
  return homes;
}

export function runsOf(outline: Outline, homes: Homes): Run[] {
  const runs: Run[] = [];
  let open: Run | undefined;
  for (const [at, text] of outline.lines.entries()) {
    if (isBlank(text)) continue;
    const topic = homes.get(at + 1);
    if (topic === undefined) open = undefined;
    else if (open?.topic === topic) open.to = at + 1;
    else {
      open = { from: at + 1, to: at + 1, topic };
      runs.push(open);
    }
  }
  return runs;
}
