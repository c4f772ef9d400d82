import { type Block, type LineRange, type MarkdownDocument, type Section, textOf } from '../text/markdown.js';
import { countTokens } from '../text/tokens.js';
import { isLinkDefinitions } from './links.js';
import { prose, SEQUEL } from './wording.js';

/** The least that can move by itself: an item, or a paragraph with the code or table that it introduces. */
export interface Passage {
  section: Section;
  blocks: Block[];
  /** The line that introduces its list. Like a heading, it is repeated wherever one of the items goes. */
  leadIn?: Block;
  tokens: number;
}

/** Steps that are split no longer make sense, but a longer numbered list is mostly unrelated points. */
const MAX_PROCEDURE_TOKENS = 220;
const MAX_LEAD_IN_TOKENS = 50;
const MAX_ELEMENT_CHARACTERS = 1200;

const INTRODUCES = /[:：][*_]*\s*$|^(\*\*|__)[^\n]+\1\s*$/;
const NUMBERED = /^\s*\d+[.)]/;
const LONE_TAG = /^\s*<(\/?)([A-Za-z][\w:.-]*)(?:\s[^<>]*)?>\s*$/;

/** Where the small element ends that `texts[at]` opens, such as `<details>`; else -1. A large one only wraps its text. */
function closingTagAt(texts: readonly string[], at: number): number {
  const [, slash, name] = LONE_TAG.exec(texts[at] ?? '') ?? [];
  if (name === undefined || slash) return -1;
  let characters = 0;
  for (let end = at + 1; end < texts.length && characters < MAX_ELEMENT_CHARACTERS; end++) {
    if (texts[end]?.trimEnd().endsWith(`</${name}>`)) return end;
    characters += texts[end]?.length ?? 0;
  }
  return -1;
}

/** Comments, tags and link definitions mark up the file as a whole, and belong to no passage. */
function isMarkup(block: Block, text: string): boolean {
  if (block.kind === 'comment' || block.kind === 'directive') return true;
  return block.kind === 'paragraph' && (LONE_TAG.test(text) || isLinkDefinitions(text));
}

function endOfList(blocks: readonly Block[], at: number): number {
  let end = at;
  while (blocks[end + 1]?.kind === 'item') end++;
  return end;
}

function endOfProcedure(blocks: readonly Block[], texts: readonly string[], at: number): number {
  let end = at;
  let tokens = 0;
  while (blocks[end]?.kind === 'item' && NUMBERED.test(texts[end] ?? '')) tokens += countTokens(texts[end++] ?? '');
  return tokens <= MAX_PROCEDURE_TOKENS ? Math.max(at, end - 1) : at;
}

function passagesOf(document: MarkdownDocument, section: Section): Passage[] {
  const blocks = section.blocks.filter(({ kind }) => kind !== 'directive');
  const texts = blocks.map((block) => textOf(document, block));
  const passages: Passage[] = [];
  let leadIn: Block | undefined;
  let joinUntil = -1;

  for (const [at, block] of blocks.entries()) {
    const text = texts[at] ?? '';
    const last = passages.at(-1);
    const tokens = countTokens(`${text}\n`);
    const isAttachment = ['code', 'row', 'rule'].includes(block.kind);
    const isIntroduced = blocks[at - 1]?.kind === 'paragraph' && INTRODUCES.test(texts[at - 1] ?? '');
    const isAdjacent = last !== undefined && last.blocks.at(-1) === blocks[at - 1];
    const isSequel = block.kind === 'paragraph' && SEQUEL.test(prose(text.slice(0, 80)).replace(/^\P{L}+/u, ''));
    const opensList = block.kind === 'paragraph' && blocks[at + 1]?.kind === 'item' && INTRODUCES.test(text);
    const continues = isAdjacent && (isAttachment || isSequel || (isIntroduced && block.kind !== 'item'));
    if (continues && isSequel && opensList) joinUntil = Math.max(joinUntil, endOfList(blocks, at + 1));
    if (last && (at <= joinUntil || (continues && !isMarkup(block, text)))) {
      last.blocks.push(block);
      last.tokens += tokens;
      continue;
    }

    if (block.kind !== 'item') leadIn = undefined;
    if (opensList && tokens <= MAX_LEAD_IN_TOKENS) {
      leadIn = block;
      continue;
    }
    const followsStep = blocks[at - 1]?.kind === 'item' && NUMBERED.test(texts[at - 1] ?? '');
    joinUntil = Math.max(closingTagAt(texts, at), followsStep ? at : endOfProcedure(blocks, texts, at));
    if (joinUntil > at || !isMarkup(block, text)) passages.push({ section, blocks: [block], leadIn, tokens });
  }
  return passages;
}

export function cutIntoPassages(document: MarkdownDocument): Passage[] {
  return document.sections.flatMap((section) => passagesOf(document, section));
}

export function rangeOf({ blocks }: Passage): LineRange {
  return { from: blocks[0]?.from ?? 0, to: blocks.at(-1)?.to ?? 0 };
}

/** The one heading that stands over the whole file, if there is such a heading. It names no subject. */
export function titleOf({ sections }: MarkdownDocument): Section | undefined {
  const [first, ...others] = sections.filter(({ level }) => level > 0);
  return first && (first.level === 1 || others.every(({ level }) => level > first.level)) ? first : undefined;
}

/** The section and those around it, outermost first. */
export function lineageOf(section: Section): Section[] {
  return section.parent ? [...lineageOf(section.parent), section] : [section];
}

export function groupBy<Key>(passages: readonly Passage[], keyOf: (passage: Passage) => Key): Map<Key, Passage[]> {
  const groups = new Map<Key, Passage[]>();
  for (const passage of passages) {
    const key = keyOf(passage);
    if (!groups.get(key)?.push(passage)) groups.set(key, [passage]);
  }
  return groups;
}
