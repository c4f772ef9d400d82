// The text of a notebook: its title, its entries, and where it may be cut.
import { type MarkdownDocument, parseMarkdown } from '../text/markdown.js';

const STAMP = /^## \[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\]\s*$/;

export interface Split {
  /** The title and the newest entries. */
  kept: string;
  /** The lines between them. */
  older: string[];
}

/** A place to cut, as the number of lines above it. `heading` is repeated when the cut is inside its section. */
interface Cut {
  at: number;
  heading?: string[];
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export const isBlank = (line: string): boolean => line.trim() === '';

/** In UTC, since a notebook may travel by git. */
export function timestampOf(now: number): string {
  return new Date(now).toISOString().slice(0, 19).replace('T', ' ');
}

/** `addition` below `text`, after one blank line. */
export function joined(text: string, addition: string): string {
  if (text === '') return `${addition}\n`;
  const gap = text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return `${text}${gap}${addition}\n`;
}

export function hasEntry(text: string, entry: string): boolean {
  const bodiesOf = (whole: string): string[] => whole.split(new RegExp(STAMP, 'm')).map((body) => body.trim());
  // An entry may itself quote a timestamp heading.
  const wanted = bodiesOf(entry);
  const bodies = bodiesOf(text).slice(1);
  return bodies.some((_, start) => wanted.every((body, at) => bodies[start + at] === body));
}

/** The lines of `before` that `after` no longer has, counting repeats. Blank lines do not count. */
export function removedLines(before: string, after: string): string[] {
  const remaining = new Map<string, number>();
  for (const line of linesOf(after)) remaining.set(line.trimEnd(), (remaining.get(line.trimEnd()) ?? 0) + 1);
  return linesOf(before).filter((line) => {
    const count = remaining.get(line.trimEnd()) ?? 0;
    remaining.set(line.trimEnd(), count - 1);
    return count <= 0 && !isBlank(line);
  });
}

/** The longest stretch that cannot be cut: a line or a code block. */
export function longestUncut(text: string): string {
  const { lines, sections } = parseMarkdown(text);
  const code = sections.flatMap(({ blocks }) => blocks.filter(({ kind }) => kind === 'code'));
  return [...lines, ...code.map(({ from, to }) => lines.slice(from - 1, to).join('\n'))].reduce(
    (longest, part) => (part.length > longest.length ? part : longest),
    '',
  );
}

/** How many lines the front matter and the title take. */
function titleLength({ frontMatter, sections }: MarkdownDocument): number {
  const first = sections.find(({ level, blocks }) => level > 0 || blocks.some(({ kind }) => kind !== 'comment'));
  return (first?.level === 1 ? first.heading?.to : frontMatter?.to) ?? 0;
}

/** Timestamps start entries, whatever headings those hold. Above the first timestamp, headings do. */
function entryStarts({ lines, sections }: MarkdownDocument, titleEnd: number): number[] {
  const stamps = lines.flatMap((line, at) => (STAMP.test(line) ? [at] : []));
  const headings = sections.map(({ from }) => from - 1).filter((at) => at < (stamps[0] ?? lines.length));
  return [titleEnd, ...[...headings, ...stamps].filter((at) => at > titleEnd)];
}

/** Between blocks, and between the lines of a paragraph. Never inside a list item, a table or a code block. */
function cutsInside({ lines, sections }: MarkdownDocument, titleEnd: number, from: number, to: number): Cut[] {
  return sections
    .flatMap(({ heading: range, blocks }) => {
      const heading = range && range.to > titleEnd ? lines.slice(range.from - 1, range.to) : [];
      const starts = blocks.flatMap((block) => {
        const count = block.kind === 'paragraph' ? block.to - block.from + 1 : Number(block.kind !== 'row');
        return Array.from({ length: count }, (_, offset) => block.from - 1 + offset);
      });
      return [...(range ? [{ at: range.from - 1 }] : []), ...starts.slice(1).map((at) => ({ at, heading }))];
    })
    .filter(({ at }) => at > from && at < to);
}

function earliest(cuts: readonly Cut[], fits: (cut: Cut) => boolean): Cut | undefined {
  let found: Cut | undefined;
  for (let low = 0, high = cuts.length - 1; low <= high; ) {
    const middle = (low + high) >> 1;
    if (fits(cuts[middle] as Cut)) [found, high] = [cuts[middle], middle - 1];
    else low = middle + 1;
  }
  return found;
}

/**
 * Keeps the title and as many of the newest entries as fit. An entry is cut inside only if nothing would be kept
 * otherwise, or if it is a hand-written section too long ever to fit.
 */
export function keepNewest(text: string, fits: (kept: string) => boolean): Split {
  if (fits(text)) return { kept: text, older: [] };
  const document = parseMarkdown(text);
  const { lines } = document;
  const wholeTitle = titleLength(document);
  const titleEnd = fits(`${lines.slice(0, wholeTitle).join('\n')}\n`) ? wholeTitle : 0;
  const title = lines.slice(0, titleEnd).join('\n');

  const textFrom = ({ at, heading = [] }: Cut, end = lines.length): string => {
    const body = [...heading, ...lines.slice(at, end)].join('\n').replace(/^\n+/, '');
    return body === '' ? title && `${title}\n` : joined(title, body);
  };
  const fitsFrom = (cut: Cut): boolean => fits(textFrom(cut));

  const starts = entryStarts(document, titleEnd).map((at) => ({ at }));
  const between = earliest(starts, fitsFrom) ?? { at: lines.length };
  const previous = starts.findLast(({ at }) => at < between.at) ?? between;
  const isLongSection = !STAMP.test(lines[previous.at] ?? '') && !fits(textFrom(previous, between.at));
  const mayCutInside = between.at === lines.length || isLongSection;
  const cut =
    earliest(mayCutInside ? cutsInside(document, titleEnd, previous.at, between.at) : [], fitsFrom) ?? between;
  return { kept: textFrom(cut), older: lines.slice(titleEnd, cut.at) };
}
