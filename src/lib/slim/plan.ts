import { sum } from '../base/values.js';
import { importsOf, sentTextOf } from '../clients/claude-code/text.js';
import { type LineRange, type MarkdownDocument, parseMarkdown, type Section, textOf } from '../text/markdown.js';
import { countTokens } from '../text/tokens.js';
import { SHELVES, topicsFolder } from '../topics/record.js';
import { assignTopics, type Naming } from './grouping.js';
import { layOut, type Part, withIndex } from './layout.js';
import { cutIntoPassages, groupBy, lineageOf, type Passage, rangeOf, titleOf } from './passages.js';
import { headingsOf, renderIndex } from './topic-index.js';
import { type Choice, type Place, suggest, type Verdict } from './verdicts.js';

export const MIN_FILE_TOKENS = 1500;
/** The most that the plugin's tool names and descriptions add to a request. */
export const STANDING_TOKENS = 350;

export interface PlanOptions extends Partial<Naming> {
  /** The file's path from the project's root. */
  source?: string;
  /** Whether `@name` names a file. One that is written like a path is taken for an import in any case. */
  importExists?: (name: string) => boolean;
  /** Where each line stands now, if the file is already slimmed. */
  places?: ReadonlyMap<number, Place>;
}

/** What the user chose for whole sections, by the line that each starts on. A bare heading stands for those below it. */
export type Choices = ReadonlyMap<number, Choice>;

export interface SectionPlan {
  /** The line that it starts on in the whole file. */
  line: number;
  level: number;
  title: string;
  tokens: number;
  keptTokens: number;
  action: Choice | 'split';
  reason: string;
  topic?: string;
  /** A `thrift:` comment decides, and no choice can. */
  isMarked: boolean;
}

export interface TopicPlan {
  path: string;
  headings: string[];
  tokens: number;
}

/** Tokens are of the text as Claude Code sends it: without front matter and comments. */
export interface PlanSummary {
  /** The file in one piece. */
  fileTokens: number;
  coreTokens: number;
  indexTokens: number;
  /** `fileTokens - coreTokens`. */
  movedTokens: number;
  standingTokens: number;
  /** On each request, until a topic is pushed or opened: what moves, less the index and the standing cost. */
  netSavedTokens: number;
  /** Why the file is better left alone. Absent if it is worth slimming. */
  declined?: 'too_small' | 'no_gain';
  sections: SectionPlan[];
  topics: TopicPlan[];
}

export interface SlimPlan extends PlanSummary {
  /** The core, without its index, and then the topics. */
  parts: Part[];
  /** The core with its index. */
  coreLines: string[];
}

const WRITTEN_LIKE_PATH = /[/\\]|\.[a-z]+$/i;

export const joinLines = (lines: readonly string[]): string => `${lines.join('\n')}\n`;
const sentTokens = (lines: readonly string[]): number => countTokens(sentTextOf(lines.join('\n')));

function describe(
  document: MarkdownDocument,
  section: Section,
  passages: readonly Passage[],
  verdicts: ReadonlyMap<Passage, Verdict>,
  topics: ReadonlyMap<Passage, string>,
): SectionPlan {
  const kept = passages.filter((passage) => !topics.has(passage));
  const action = kept.length === passages.length ? 'keep' : kept.length === 0 ? 'move' : 'split';
  const weights = new Map<string, number>();
  for (const passage of action === 'move' ? passages : kept) {
    const reason = verdicts.get(passage)?.reason ?? '';
    weights.set(reason, (weights.get(reason) ?? 0) + passage.tokens);
  }
  const [[reason] = ['']] = [...weights].sort((one, other) => other[1] - one[1]);
  const tokens = countTokens(sentTextOf(`\n${textOf(document, section)}`));
  const isBare = passages[0]?.section !== section;
  const movedTokens = isBare ? 0 : sum(passages, (passage) => (topics.has(passage) ? passage.tokens : 0));
  return {
    line: section.from,
    level: section.level,
    title: section.title,
    tokens,
    keptTokens: action === 'move' ? 0 : Math.max(0, tokens - movedTokens),
    action,
    reason: isBare ? 'heads the sections below' : reason,
    topic: passages.map((passage) => topics.get(passage)).find((topic) => topic !== undefined),
    isMarked: section.load !== undefined,
  };
}

/** Reads and judges the file once, and returns a function that plans it for any choices. Touches no file. */
export function createPlanner(text: string, options: PlanOptions = {}): (choices?: Choices) => SlimPlan {
  const { source = 'CLAUDE.md', importExists = () => false, places = new Map() } = options;
  const naming = {
    topicsFolder: options.topicsFolder ?? topicsFolder(SHELVES.shared),
    takenPaths: options.takenPaths ?? [],
  };
  const document = parseMarkdown(text);
  const passages = cutIntoPassages(document);
  const isImport = (name: string): boolean => WRITTEN_LIKE_PATH.test(name) || importExists(name);
  const hasImport = (range: LineRange | undefined): boolean =>
    range !== undefined && importsOf(`\n${textOf(document, range)}`, isImport).length > 0;
  const importing = new Set(passages.filter((passage) => hasImport(rangeOf(passage))));
  const holdsImport = (passage: Passage): boolean => importing.has(passage);
  const pinned = document.sections.filter(({ heading }) => hasImport(heading));
  const pinnedLeadIns = [...new Set(passages.flatMap(({ leadIn }) => leadIn ?? []))].filter(hasImport);
  const suggested = suggest(document, passages, { holdsImport, places });
  const fileTokens = sentTokens(document.lines);
  const bySection = groupBy(passages, ({ section }) => section);
  const title = titleOf(document);
  const rowsOf = ({ section }: Passage): Section[] =>
    lineageOf(section).filter((one) => one === section || (one !== title && !bySection.has(one)));
  const rows = new Map<Section, Passage[]>();
  for (const passage of passages) {
    for (const section of rowsOf(passage)) if (!rows.get(section)?.push(passage)) rows.set(section, [passage]);
  }

  return (choices = new Map()) => {
    const verdicts = new Map(suggested);
    for (const passage of passages) {
      const choice = rowsOf(passage)
        .flatMap(({ from }) => choices.get(from) ?? [])
        .at(-1);
      if (choice && !passage.section.load && !holdsImport(passage))
        verdicts.set(passage, { choice, reason: 'your choice' });
    }
    const moved = passages.filter((passage) => verdicts.get(passage)?.choice === 'move');
    const topicOf = assignTopics(document, moved, places, naming);
    const parts = layOut(document, { source, passages, topics: topicOf, pinned, pinnedLeadIns });
    const byTopic = groupBy(moved, (passage) => topicOf.get(passage));
    const topics = parts.slice(1).map(({ path, lines }) => ({
      path,
      headings: headingsOf(document, byTopic.get(path) ?? [], title),
      tokens: countTokens(joinLines(lines)),
    }));

    const core = parts[0]?.lines ?? [];
    const coreLines = withIndex(core, renderIndex(topics, source));
    const coreTokens = sentTokens(core);
    const indexTokens = sentTokens(coreLines) - coreTokens;
    const movedTokens = Math.max(0, fileTokens - coreTokens);
    const netSavedTokens = movedTokens - indexTokens - STANDING_TOKENS;
    const sections = [...rows].map(([section, own]) => describe(document, section, own, verdicts, topicOf));
    const drawback = fileTokens < MIN_FILE_TOKENS ? 'too_small' : netSavedTokens <= 0 ? 'no_gain' : undefined;
    return {
      fileTokens,
      coreTokens,
      indexTokens,
      movedTokens,
      standingTokens: STANDING_TOKENS,
      netSavedTokens,
      // A file that is slimmed already must stay open to changes, however small it has become.
      declined: places.size > 0 ? undefined : drawback,
      sections,
      topics,
      parts,
      coreLines,
    };
  };
}

/** What `thrift slim` would do to a file that is in one piece. `text` has `\n` line ends, as `decodeText` gives. */
export function planSlim(text: string, options: PlanOptions = {}): SlimPlan {
  return createPlanner(text, options)();
}
