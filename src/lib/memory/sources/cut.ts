import { withoutDirectives } from '../../text/directives.js';
import {
  type Block,
  type LineRange,
  type MarkdownDocument,
  parseMarkdown,
  type Section,
  textOf,
} from '../../text/markdown.js';
import { readTopicFile } from '../../topics/topic-file.js';
import { cutLongBlock } from './long-blocks.js';
import type { CutPiece, Excerpt } from './piece.js';
import { markSteps } from './procedures.js';

const MAX_LEAD_CHARACTERS = 300;
/** A longer item is cut at its nested items. */
const MAX_ITEM_CHARACTERS = 400;
/** Headings, titles and cues are copied to every piece of a section, so they are bounded. */
const MAX_LABEL_CHARACTERS = 600;

const INTRODUCES = /[:：][*_]*\s*$|^\s*\*\*[^*]+\*\*\s*$/;
const TAG = /^\s*<(\/?)([A-Za-z][\w:.-]*)(?:\s[^<>]*)?>\s*$/;

/** Lines that are recalled together, before any is cut for length. */
interface Unit extends LineRange {
  kind: Block['kind'];
  lead?: Excerpt;
}

function shortExcerpt(
  document: MarkdownDocument,
  { from, to }: LineRange,
  limit = MAX_LEAD_CHARACTERS,
): Excerpt | undefined {
  const text = textOf(document, { from, to }).trimEnd();
  return text.length <= limit ? { from, to, text } : undefined;
}

/** A long item's own line stays with its first nested item, and leads the others. */
function itemUnits(document: MarkdownDocument, item: Block, lead: Excerpt | undefined): Unit[] {
  const [firstNested, ...starts] = item.nestedItems ?? [];
  if (firstNested === undefined || textOf(document, item).length <= MAX_ITEM_CHARACTERS) return [{ ...item, lead }];
  const parent = shortExcerpt(document, { from: item.from, to: firstNested - 1 });
  return [item.from, ...starts].map((from, at) => {
    return { kind: 'item', from, to: (starts[at] ?? item.to + 1) - 1, lead: at === 0 ? lead : parent };
  });
}

function unitsOf(document: MarkdownDocument, section: Section): Unit[] {
  const units: Unit[] = [];
  let lead: Excerpt | undefined;
  let previous: Block | undefined;
  for (const block of section.blocks) {
    const { kind } = block;
    const intro = previous?.kind === 'paragraph' ? shortExcerpt(document, previous) : undefined;
    const introduces =
      kind === 'code' || ((kind === 'item' || kind === 'table-header') && INTRODUCES.test(intro?.text ?? ''));
    const joinsPrevious = (intro && introduces) || (kind === 'row' && previous?.kind === 'table-header');

    if (kind === 'table-header') lead = shortExcerpt(document, block, MAX_LABEL_CHARACTERS * 2);
    else if (kind !== 'row' && (kind !== 'item' || previous?.kind !== 'item')) lead = joinsPrevious ? intro : undefined;

    const added = kind === 'item' ? itemUnits(document, block, lead) : [{ ...block, lead }];
    const isLoose = kind === 'code' && previous?.kind === 'item';
    if (joinsPrevious || isLoose) (units.at(-1) as Unit).to = (added.shift() as Unit).to;
    if (kind !== 'directive') for (const unit of added) units.push(unit);
    if (kind === 'code' && joinsPrevious) (units.at(-1) as Unit).lead = intro;
    previous = block;
  }
  return units;
}

function outlineOf({ parent }: Section): string {
  return parent ? `${parent.title} ${parent.cues} ${outlineOf(parent)}` : '';
}

/** Cursor and Copilot rules say in their front matter what they are for. */
function describedAs(document: MarkdownDocument): string {
  const header = document.frontMatter ? textOf(document, document.frontMatter) : '';
  return [...header.matchAll(/^(?:description|name|title|globs|paths):(.*)$/gim)].map(([, value]) => value).join(' ');
}

function joinLeads(lead: Excerpt | undefined, fence: Excerpt | undefined): Excerpt | undefined {
  return lead && fence ? { text: `${lead.text}\n${fence.text}`, from: lead.from, to: fence.to } : (fence ?? lead);
}

/** Every line ends up in a piece or its heading, apart from blank lines, front matter and `thrift:` comments. */
export function cutIntoPieces(text: string): CutPiece[] {
  const document = parseMarkdown(text);
  const description = describedAs(document);
  // A topic is one subject, so its words are about all of it.
  const topic = text.includes('thrift:place') ? readTopicFile(text) : undefined;
  const topicCues = topic && `${topic.when ?? ''} ${topic.cues ?? ''}`;
  const pieces: CutPiece[] = [];
  const openTags: string[] = [];
  let sectionNumber = 0;

  for (const section of document.sections) {
    const units = unitsOf(document, section);
    const heading =
      units.length > 0 ? section.heading && shortExcerpt(document, section.heading, MAX_LABEL_CHARACTERS) : undefined;
    const isBare = units.length === 0;
    if (section.heading && !heading) units.unshift({ ...section.heading, kind: isBare ? 'rule' : 'paragraph' });
    const firstAt = pieces.length;
    const outline = `${outlineOf(section)} ${description}`.slice(0, MAX_LABEL_CHARACTERS);
    sectionNumber++;

    for (const unit of units) {
      for (const { openedBy, continuesLine, ...part } of cutLongBlock(document.lines, unit)) {
        // XML-like tags stand in for headings in some files.
        const [, closes, tag] = (unit.kind === 'paragraph' && TAG.exec(part.text)) || [];
        if (tag && !closes) openTags.push(tag);
        else if (tag && openTags.at(-1) === tag) openTags.pop();
        if (tag && section.level === 0) sectionNumber++;

        const afterBlank = document.lines[part.from - 2]?.trim() === '';
        pieces.push({
          ...part,
          text: openedBy ? part.text : withoutDirectives(part.text),
          gap: continuesLine ? '' : afterBlank ? '\n\n' : '\n',
          heading,
          lead: joinLeads(unit.lead && unit.lead.from < part.from ? unit.lead : undefined, openedBy),
          section: sectionNumber,
          isFirstInSection: pieces.length === firstAt,
          pinned: section.load === 'always' && unit.kind !== 'comment' && unit.kind !== 'rule',
          isFiller: tag !== undefined || unit.kind === 'rule' || unit.kind === 'comment',
          title: `${section.title.slice(0, MAX_LABEL_CHARACTERS)} ${openTags.at(-1) ?? ''}`,
          outline,
          cues: (topicCues ?? section.cues).slice(0, MAX_LABEL_CHARACTERS * 2),
        });
      }
    }
  }
  markSteps(document, pieces);
  return pieces;
}
