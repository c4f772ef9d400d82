// Writes the topic index, keeping whatever a person has changed in it.

import path from 'node:path';
import { grouped } from '../../base/values.js';
import { withoutFences } from '../../text/literals.js';
import { parseMarkdown, type Section } from '../../text/markdown.js';
import { topicsFolder } from '../../topics/record.js';
import type { TopicFile } from '../../topics/topic-file.js';
import { INDEX_HEADING, type TopicIndex } from '../../topics/topic-index.js';
import { slugWords } from '../plans/names.js';
import { findSpans } from '../structure/spans.js';
import { linkTo } from './links.js';
import { keyOf } from './place.js';

/** Where a file and its topics are, from the project's root. */
export interface Site {
  source: string;
  /** The folder that holds `.thrift`: the one whose tasks the file serves. `.` for the root. */
  folder: string;
  /** `.thrift` or `.thrift/local`. */
  slimFolder: string;
}

export interface IndexLine {
  file: string;
  label: string;
  /** The key of the label that slim last wrote. */
  writtenKey?: string;
}

/** An index as it stands in a core. */
export interface ExistingIndex {
  coreLines: readonly string[];
  index: TopicIndex;
}

const MAX_HEADING_CHARACTERS = 60;
const MAX_LABEL_HEADINGS = 8;
const MAX_TERMS = 3;
const MAX_TERM_CHARACTERS = 24;
const LONG_WORD = /\p{L}[\p{L}\p{M}_]{5,}/gu;
const MARKED_TERM = /\*\*[^*\n]+\*\*|`[^`\n]+`/g;

export const topicsFolderOf = ({ folder, slimFolder }: Site): string =>
  path.posix.join(folder, topicsFolder(slimFolder));

/** An `@` would import a file, and a tag or a link would be markup. Brackets and tags lose their marks. */
function plainLabel(text: string): string {
  return text
    .replace(/\]\([^()]*\)|<!--.*?-->|[`[\]<>]|\*\*(?![/*])|(?<=^|\s)\*(?=\w)|(?<=\w)\*(?=\s|$)/gu, '')
    .replace(/(?<![A-Za-z\d])@/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

export function headingLabel({ title }: Pick<Section, 'title'>): string {
  const plain = plainLabel(title.replace(/\p{Extended_Pictographic}|\ufe0f|\u200d/gu, '')).replace(
    /^\d+(?:[.)]|(?:\.\d+)+)\s|[:：]$/g,
    '',
  );
  const characters = [...plain];
  return characters.length > MAX_HEADING_CHARACTERS
    ? `${characters.slice(0, MAX_HEADING_CHARACTERS).join('')}...`
    : plain;
}

/** What a topic's author set in bold or as code, and then its most frequent long words. */
function termsIn(text: string): string[] {
  const marked = withoutFences(text).match(MARKED_TERM) ?? [];
  const words = grouped(text.replace(/^#.*|https?:\S+/gm, '').match(LONG_WORD) ?? [], (word) => word.toLowerCase());
  const frequent = [...words].sort(([, one], [, other]) => other.length - one.length).map(([word]) => word);
  const terms = [...marked.map((term) => plainLabel(term).replace(/[:：.]$/, '')), ...frequent];
  return [...new Set(terms)].filter((term) => term.length <= MAX_TERM_CHARACTERS);
}

/** A line that only repeats the file's name would not help an agent to choose, so it gets words from the text. */
export function labelOf(name: string, topic: Pick<TopicFile, 'when' | 'text'>, headings: readonly string[]): string {
  if (topic.when) return plainLabel(topic.when);
  const label = headings.slice(0, MAX_LABEL_HEADINGS).join(', ');
  const named = new Set(name.split('-'));
  const saysMore = (text: string): boolean =>
    slugWords(text).some((word) => word.split('-').some((part) => !named.has(part)));
  const terms = saysMore(label) ? [] : termsIn(topic.text).filter(saysMore).slice(0, MAX_TERMS);
  return terms.length > 0 ? `${label} (${terms.join(', ')})` : label;
}

function instructionFor(site: Site): string {
  const fromFile = `${linkTo(topicsFolderOf(site), site.source)}/`;
  const beside = site.folder === '.' ? '' : ' beside this file';
  const where = fromFile.startsWith('../') ? ` (\`${topicsFolderOf(site)}/\` from the repository's root)` : beside;
  return `In \`${fromFile}\`${where}. Open a file when your task matches its line, and only then:`;
}

const lineFor = ({ file, label }: IndexLine): string => `- ${file}${label && ': '}${label}`;

export function renderIndex(site: Site, entries: readonly IndexLine[]): string[] {
  return entries.length === 0 ? [] : [INDEX_HEADING, '', instructionFor(site), '', ...entries.map(lineFor)];
}

/** Changes only the lines of topics that came, went, or have a new label where the old one was slim's. */
export function renewIndex({ coreLines, index }: ExistingIndex, entries: readonly IndexLine[]): string[] {
  const rows = coreLines.map((line) => [line]);
  const wanted = new Map(entries.map((entry) => [entry.file, entry]));
  for (const { file, label, positions } of index.entries) {
    const entry = wanted.get(file);
    const isOutdated = entry?.writtenKey === keyOf(label) && keyOf(entry.label) !== keyOf(label);
    if (entry && !isOutdated) continue;
    for (const at of positions) rows[at] = entry && at === positions[0] ? [lineFor(entry)] : [];
  }
  // Each goes below the topic that precedes it, so that two branches seldom add a line at the same spot.
  let below = index.to;
  for (const entry of entries) {
    const listed = index.entries.find(({ file }) => file === entry.file);
    if (listed) below = listed.positions.at(-1) ?? below;
    else rows[below]?.push(lineFor(entry));
  }
  return rows.slice(index.from, endOfIndex({ coreLines, index }) + 1).flat();
}

/** The position of the last line under the index's heading, where notes get appended. */
export function endOfIndex({ coreLines, index }: ExistingIndex): number {
  const document = parseMarkdown(coreLines.join('\n'));
  const starts = [...document.sections.flatMap(({ heading }) => heading ?? []), ...findSpans(document).toolBlocks];
  const next = Math.min(coreLines.length + 1, ...starts.map(({ from }) => from).filter((from) => from > index.to + 1));
  return coreLines.findLastIndex((line, at) => at < next - 1 && line.trim() !== '');
}

/** The index goes last, or stays above the sections that were below it, unless a fence or comment that is never closed would swallow it there. */
export function withIndex(
  core: readonly string[],
  index: readonly string[],
  linesBelow: readonly string[] = [],
): string[] {
  if (index.length === 0 || core.length === 0) return [...core, ...index];
  const atEnd = [...core, '', INDEX_HEADING];
  const { sections } = parseMarkdown(atEnd.join('\n'));
  const last = sections.at(-1);
  const swallowing = last?.from === atEnd.length ? undefined : (last?.heading ?? last?.blocks.at(-1));
  const follower =
    swallowing ??
    sections.slice(
      1 + sections.findLastIndex((one) => one !== last && !linesBelow.includes(core[one.from - 1] ?? '')),
      -1,
    )[0]?.heading;
  if (!follower) return [...core, '', ...index];
  const { toolBlocks } = findSpans(parseMarkdown(core.join('\n')));
  const { from } = toolBlocks.findLast((block) => block.from < follower.from && block.to > follower.from) ?? follower;
  const above = core.slice(0, from - 1);
  return [...above, ...(above.at(-1)?.trim() ? [''] : []), ...index, '', ...core.slice(from - 1)];
}
