// From a whole file and what is decided about it to the text of its core and topics. Touches no file.
import type { Section } from '../text/markdown.js';
import { countTokens } from '../text/tokens.js';
import { SLIM_FOLDERS } from '../topics/record.js';
import type { TopicWords } from '../topics/topic-file.js';
import { type Figures, figuresOf, whyNotWorthIt } from './figures.js';
import { homesOf } from './layout/homes.js';
import { type ExistingIndex, endOfIndex, renderIndex, renewIndex, type Site, withIndex } from './layout/index-lines.js';
import { type Layout, layOut, type PlaceChooser } from './layout/lay-out.js';
import { doubtsOn } from './plans/doubts.js';
import { nameSet, uniqueName } from './plans/names.js';
import type { Plan } from './plans/plan.js';
import { judge } from './rules/judge.js';
import { type PathLookup, proposePaths } from './rules/paths.js';
import { revise } from './rules/revise.js';
import { type Choices, decide } from './rules/verdicts.js';
import { describeSections, type SectionPlan } from './sections.js';
import { findGeneratedNotice, type GeneratedNotice } from './structure/generated.js';
import { type Outline, readOutline } from './structure/outline.js';
import { cutIntoUnits } from './structure/units.js';

/** A slim that is in place, and changes only where it must. */
export interface ExistingSlim {
  plan: Plan;
  /** Whether a section of the core was written after the plan. */
  isNew: (section: Section) => boolean;
  /** Absent if it must be written afresh. */
  index?: ExistingIndex;
  /** By a topic's name: the key of the label that slim last gave it. */
  labelKeys: ReadonlyMap<string, string | undefined>;
}

type HasMatch = (glob: string) => boolean;

export interface PlannerOptions {
  site?: Site;
  /** The names of files in the topics' folder that are in the way. */
  takenNames?: readonly string[];
  /** An agent's plan. Without one, the rules decide. */
  given?: Plan;
  existing?: ExistingSlim;
  /** Without it, the rules propose no `paths`. */
  lookUp?: PathLookup;
  /** Whether a glob matches any file. Check fails on one that does not, so slim writes none. */
  hasMatch?: HasMatch;
  /** Set if the repository shows that a program writes the file. */
  generated?: GeneratedNotice;
}

export interface TopicPlan extends TopicWords {
  path: string;
  headings: string[];
  tokens: number;
  /** Of the whole file, as a plan gives them. */
  ranges: [number, number][];
  examples?: string[];
}

export interface PlanSummary extends Figures {
  /** Why the file is better left alone. Absent if it is worth slimming. */
  declined?: 'too_small' | 'no_gain' | 'generated';
  generated?: GeneratedNotice;
  sections: SectionPlan[];
  topics: TopicPlan[];
  /** What is doubtful in the plan. */
  warnings: string[];
}

export interface Draft extends PlanSummary {
  layout: Layout;
  /** With its index. */
  core: string;
}

export type Planner = (choices?: Choices, choosePlaces?: PlaceChooser) => Draft;

const AT_ROOT: Site = { source: 'AGENTS.md', folder: '.', slimFolder: SLIM_FOLDERS.shared };

const SAVES_LITTLE = 'This plan saves too little to be worth the change, once an agent has read what it needs.';

const joinLines = (lines: readonly string[]): string => `${lines.join('\n')}\n`;

function withUniqueNames(plan: Plan, taken: readonly string[], warnings: string[]): Plan {
  const names = nameSet(taken);
  return plan.map((topic) => {
    const name = uniqueName(topic.name, names);
    if (name !== topic.name)
      warnings.push(`Topic "${topic.name}" is saved as ${name}.md, since its own name is in use.`);
    return { ...topic, name };
  });
}

const deadPathsOf = ({ paths = [] }: TopicWords, hasMatch: HasMatch): string[] =>
  paths.filter((glob) => !glob.startsWith('!') && !hasMatch(glob));

function withLivePaths(plan: Plan, hasMatch: HasMatch, warnings: string[]): Plan {
  return plan.map((topic) => {
    const dead = deadPathsOf(topic, hasMatch);
    for (const glob of dead) warnings.push(`Topic "${topic.name}" loses the path ${glob}, which matches no file.`);
    return { ...topic, paths: topic.paths?.filter((glob) => !dead.includes(glob)) };
  });
}

/** The author's own comments move word for word, like all text. */
function deadComments(topics: readonly TopicPlan[], hasMatch: HasMatch): string[] {
  const globs = topics.flatMap((topic) => deadPathsOf(topic, hasMatch));
  return globs.map(
    (glob) => `No file matches ${glob} in a thrift:paths comment. Correct it, or thrift check may fail.`,
  );
}

function coreWithIndex({ coreLines, topics }: Layout, site: Site, existing: ExistingSlim | undefined): string {
  const entries = topics.map(({ name, label }) => ({
    file: `${name}.md`,
    label,
    writtenKey: existing?.labelKeys.get(name),
  }));
  if (!existing?.index || entries.length === 0) return joinLines(withIndex(coreLines, renderIndex(site, entries)));
  const below = existing.index.coreLines.slice(endOfIndex(existing.index) + 1);
  return joinLines(withIndex(coreLines, renewIndex(existing.index, entries), below));
}

/** Judges the file once, and returns a function that plans it for any choices. */
export function createPlanner(outline: Outline, options: PlannerOptions = {}): Planner {
  const { site = AT_ROOT, takenNames = [], given, existing, lookUp = () => undefined, hasMatch = () => true } = options;
  const judgements = judge(outline, cutIntoUnits(outline));
  const generated = options.generated ?? findGeneratedNotice(outline);
  const changes: string[] = [];
  const base = given ? withLivePaths(withUniqueNames(given, takenNames, changes), hasMatch, changes) : existing?.plan;
  const settled = base && { homes: homesOf(outline, base), isOpen: existing?.isNew ?? (() => false), isPlan: !!given };

  return (choices = new Map(), choosePlaces) => {
    const verdicts = decide(outline, judgements, choices, settled);
    const pathsIn = (text: string): string[] | undefined => proposePaths(text, lookUp)?.filter(hasMatch);
    const layout = layOut(outline, revise(outline, base ?? [], verdicts, takenNames, pathsIn), site, choosePlaces);
    const core = coreWithIndex(layout, site, existing);
    const figures = figuresOf(
      { whole: joinLines(outline.lines), core: joinLines(layout.coreLines), indexed: core },
      layout.topics,
    );
    const topics = layout.topics.map(({ name, path, headings, text, runs, words }): TopicPlan => {
      const examples = base?.find((topic) => topic.name === name)?.examples;
      return {
        path,
        headings,
        tokens: countTokens(text),
        ranges: runs.map(({ from, to }) => [from, to]),
        ...words,
        examples,
      };
    });
    const doubts = given && base ? doubtsOn(outline, base, layout, judgements) : [];
    const warnings = [...changes, ...doubts, ...deadComments(topics, hasMatch)];
    if (given && whyNotWorthIt(figures)) warnings.push(SAVES_LITTLE);
    return {
      ...figures,
      // A file that is slimmed already must stay open to changes, however small it has become.
      declined: generated && !existing ? 'generated' : base ? undefined : whyNotWorthIt(figures),
      generated,
      sections: describeSections(outline, verdicts, layout),
      topics,
      warnings,
      layout,
      core,
    };
  };
}

/** What the rules would do to a file that is in one piece. `text` has `\n` line ends, as `decodeText` gives. */
export function planSlim(text: string, options: PlannerOptions = {}): Draft {
  return createPlanner(readOutline(text), options)();
}
