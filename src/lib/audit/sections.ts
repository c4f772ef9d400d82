import { parseMarkdown, type Section, textOf } from '../text/markdown.js';
import { countTokens } from '../text/tokens.js';
import type { SectionCost } from './report.js';

/** The outermost level that divides the text. A lone title does not. */
function dividingLevel(sections: readonly Section[]): number {
  const divides = (level: number): boolean => sections.filter((section) => section.level === level).length > 1;
  return [1, 2, 3, 4, 5, 6].find(divides) ?? 6;
}

/** The main sections in their order, each with its subsections. */
export function sectionCosts(text: string): SectionCost[] {
  const document = parseMarkdown(text);
  const level = dividingLevel(document.sections);
  const mains: { title: string; from: number; to: number }[] = [];
  for (const section of document.sections) {
    const main = mains.at(-1);
    if (main && section.level > level) main.to = section.to;
    else mains.push({ title: section.title, from: section.from, to: section.to });
  }
  return mains.map((main) => ({
    title: main.title,
    tokens: countTokens(textOf(document, main) + (main === mains.at(-1) ? '' : '\n')),
  }));
}
