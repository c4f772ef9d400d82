import { sum } from '../base/values.js';
import { parseMarkdown, textOf } from '../text/markdown.js';
import { countTokens } from '../text/tokens.js';
import type { SectionCost } from './report.js';

type Piece = SectionCost & { level: number };

/** A section that is this much of its file says little about what to cut, so its subsections are shown. */
const DOMINANT_SHARE = 0.5;

/** Joins each of the outermost sections with its subsections. */
function divide(pieces: readonly Piece[], fileTokens: number): SectionCost[] {
  const groups: { head: Piece; below: Piece[] }[] = [];
  for (const piece of pieces) {
    const group = groups.at(-1);
    if (group && group.head.level > 0 && piece.level > group.head.level) group.below.push(piece);
    else groups.push({ head: piece, below: [] });
  }
  return groups.flatMap(({ head: { title, tokens: own }, below }) => {
    const tokens = own + sum(below, (piece) => piece.tokens);
    const isDominant = tokens > fileTokens * DOMINANT_SHARE;
    return isDominant ? [{ title, tokens: own }, ...divide(below, fileTokens)] : [{ title, tokens }];
  });
}

/** The main sections of a text, in their order. */
export function sectionCosts(text: string): SectionCost[] {
  const document = parseMarkdown(text);
  const pieces = document.sections.map((section) => {
    const lineEnd = section.to < document.lines.length ? '\n' : '';
    return { title: section.title, level: section.level, tokens: countTokens(textOf(document, section) + lineEnd) };
  });
  return divide(
    pieces,
    sum(pieces, ({ tokens }) => tokens),
  );
}
