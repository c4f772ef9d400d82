import { findLiterals, withLinesEmptied } from '../../text/literals.js';

const MARKER = /^(<{7}|>{7})(?: (?!SEARCH$|REPLACE$).*)?$/;
/** How far above a code block the text may say that the block shows a conflict. */
const LEAD_IN_LINES = 8;

/** The line on which each conflict starts. A code block in a passage about conflicts is an example. */
export function conflictLines(text: string): number[] {
  if (!/^(<{7}|>{7})/m.test(text)) return [];
  const lines = text.split('\n');
  const found: number[] = [];
  const examples = findLiterals(lines).fences.filter(({ from }) =>
    lines.slice(Math.max(0, from - 1 - LEAD_IN_LINES), from - 1).some((above) => /conflict|marker/i.test(above)),
  );
  let isOpen = false;
  for (const [at, line] of withLinesEmptied(lines, examples).entries()) {
    const marker = MARKER.exec(line)?.[1];
    if (!marker) continue;
    if (marker.startsWith('<') || !isOpen) found.push(at + 1);
    isOpen = marker.startsWith('<');
  }
  return found;
}
