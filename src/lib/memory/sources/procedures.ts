// Numbered steps. Recall may take some of them, and must then show where the others are missing.
import type { LineRange, MarkdownDocument, Section } from '../../text/markdown.js';
import type { CutPiece } from './piece.js';

const NUMBERED_ITEM = /^\s*(\d{1,3})[.)]\s/;
const NAMED_STEP =
  /^[\s*_+-]*(?:(?:step|passo|paso|étape|schritt|stap|шаг|步骤|ステップ|手順)\s*\d|第.{1,3}步|\d+\s*단계)/i;

/** A list goes on past a paragraph or a code block for as long as its numbers do. */
function listsIn({ lines }: MarkdownDocument, { blocks }: Section): LineRange[] {
  const lists: (LineRange & { steps: number })[] = [];
  let isAfterStep = false;
  for (const { kind, from, to } of blocks) {
    const opening = kind === 'item' || kind === 'paragraph' ? (lines[from - 1] as string) : '';
    const number = kind === 'item' ? NUMBERED_ITEM.exec(opening)?.[1] : undefined;
    const isStep = number !== undefined || NAMED_STEP.test(opening);
    const list = lists.at(-1);
    if (isStep && list && (isAfterStep || number !== '1')) Object.assign(list, { to, steps: list.steps + 1 });
    else if (isStep) lists.push({ from, to, steps: 1 });
    isAfterStep = isStep || (isAfterStep && kind === 'code');
  }
  return lists.filter(({ steps }) => steps > 1);
}

function headedSteps({ sections }: MarkdownDocument): LineRange[] {
  const byParent = new Map<Section | undefined, Section[]>();
  for (const section of sections.filter(({ title }) => NAMED_STEP.test(title))) {
    if (!byParent.get(section.parent)?.push(section)) byParent.set(section.parent, [section]);
  }
  return [...byParent.values()].flatMap(([first, ...rest]) =>
    first && rest.length > 0 ? { from: first.from, to: (rest.at(-1) as Section).to } : [],
  );
}

/** Gives each piece of a procedure its place in it. `pieces` are in file order. */
export function markSteps(document: MarkdownDocument, pieces: readonly CutPiece[]): void {
  const procedures = [...headedSteps(document), ...document.sections.flatMap((section) => listsIn(document, section))];
  let at = 0;
  // One that lies within another finds its pieces taken.
  for (const { from, to } of procedures.sort((a, b) => a.from - b.from)) {
    const steps: CutPiece[] = [];
    for (let piece = pieces[at]; piece && piece.from <= to; piece = pieces[++at]) {
      if (piece.to >= from) steps.push(piece);
    }
    while (steps.at(-1)?.isFiller) steps.pop();
    for (const [before, piece] of steps.entries()) piece.steps = { before, after: steps.length - before - 1 };
  }
}
