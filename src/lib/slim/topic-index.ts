import { type MarkdownDocument, type Section, textOf } from '../text/markdown.js';
import { isTopicPath } from '../topics/record.js';
import { lineageOf, type Passage, rangeOf } from './passages.js';

export interface IndexEntry {
  path: string;
  headings: string[];
}

// Files that were slimmed earlier are recognised by these words, so a new wording must be added beside them.
const HEADING = '## More instructions';
const INSTRUCTION = 'Before you start a task, open the files below that relate to it and follow them.';
const FROM_ROOT = " Paths start at the repository's root.";
const ENTRY = /^\s*[-*+]\s+[`[]?(\.thrift\/[^\s:`\]]+\.md)/;

const MAX_LABEL_CHARACTERS = 60;
const MAX_LEAD_WORDS = 4;
const MAX_LEADS = 12;

/** A heading without its decoration. An `@` goes in backticks, so that no client takes it for an import. */
function labelOf(title: string): string {
  const plain = title
    .replace(/\]\([^()]*\)|<!--.*?-->|[`*[\]<>]|\p{Extended_Pictographic}|\ufe0f|\u200d/gu, '')
    .replace(/^\s*\d+[.)]\s|[:：]\s*$/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  const characters = [...plain];
  const cut =
    characters.length > MAX_LABEL_CHARACTERS ? `${characters.slice(0, MAX_LABEL_CHARACTERS).join('')}...` : plain;
  return cut.replace(/\S*@\S+/g, '`$&`');
}

/** Text under no heading of its own is named by the first words of its passages. */
function leadsOf(document: MarkdownDocument, passages: readonly Passage[]): string[] {
  const leads = passages.map((passage) => {
    const text = textOf(document, passage.leadIn ?? rangeOf(passage)).replace(/^[^\p{L}]+/u, '');
    const [phrase = ''] = text.split(/[:：。，,;|\n]|\.\s|\*\*/, 1);
    return phrase.split(' ').slice(0, MAX_LEAD_WORDS).join(' ');
  });
  const distinct = [...new Set(leads)];
  const step = Math.ceil(distinct.length / MAX_LEADS);
  return distinct.filter((_, at) => at % step === 0);
}

export function headingsOf(
  document: MarkdownDocument,
  passages: readonly Passage[],
  title: Section | undefined,
): string[] {
  const isHeaded = (section: Section): boolean => section.level > 0 && section !== title;
  const titles = passages.flatMap(({ section }) => lineageOf(section).filter(isHeaded)).map((section) => section.title);
  const leads = leadsOf(
    document,
    passages.filter(({ section }) => !isHeaded(section)),
  );
  return [...new Set([...new Set([...leads, ...titles])].map(labelOf))].filter((label) => label !== '');
}

export function renderIndex(entries: readonly IndexEntry[], source: string): string[] {
  if (entries.length === 0) return [];
  const lines = entries.map(
    ({ path, headings }) => `- ${path}${headings.length > 0 ? ': ' : ''}${headings.join(', ')}`,
  );
  return [HEADING, '', source.includes('/') ? INSTRUCTION + FROM_ROOT : INSTRUCTION, '', ...lines];
}

export interface FoundIndex {
  /** Positions in the lines given, from 0. Whatever a person wrote among them is not included. */
  positions: Set<number>;
  topicPaths: string[];
}

/** Finds the index in a core, also after a formatter or an editor has been at it. */
export function findIndex(lines: readonly string[], isCode: (at: number) => boolean): FoundIndex {
  const found: FoundIndex = { positions: new Set(), topicPaths: [] };
  const isText = (at: number, text: string): boolean => !isCode(at) && lines[at]?.trim() === text;
  const instruction = lines.findLastIndex((_, at) => isText(at, INSTRUCTION) || isText(at, INSTRUCTION + FROM_ROOT));
  const heading = lines.findLastIndex((_, at) => isText(at, HEADING) && (instruction < 0 || at < instruction));
  const start = instruction < 0 ? heading : instruction;
  if (start < 0) return found;

  let isInEntry = false;
  for (let at = start + 1; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const file = isCode(at) ? undefined : ENTRY.exec(line)?.[1];
    const isEntry = file !== undefined && isTopicPath(file);
    if (isEntry && !found.topicPaths.includes(file)) found.topicPaths.push(file);
    // A formatter wraps a long entry onto indented lines.
    const isWrapped: boolean = isInEntry && /^ {2}[^\s*+-]/.test(line);
    if (isEntry || isWrapped) found.positions.add(at);
    isInEntry = isEntry || isWrapped;
  }
  if (instruction < 0 && found.topicPaths.length === 0) return found;
  if (heading >= 0) found.positions.add(heading);
  if (instruction >= 0) found.positions.add(instruction);
  return found;
}
