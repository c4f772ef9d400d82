const MARKER = /^(<{7}|>{7})(?: (?!SEARCH$|REPLACE$).*)?$/;
const FENCE = /^\s*(`{3,}|~{3,})/;
/** How far above a code block the text may say that the block shows a conflict. */
const LEAD_IN_LINES = 8;

/** The line on which each conflict starts. A code block in a passage about conflicts is an example. */
export function conflictLines(text: string): number[] {
  if (!/^(<{7}|>{7})/m.test(text)) return [];
  const lines = text.split('\n');
  const found: number[] = [];
  let fence: { marks: string; isExample: boolean } | undefined;
  let isOpen = false;
  for (const [at, line] of lines.entries()) {
    const marks = FENCE.exec(line)?.[1];
    if (marks && !fence) {
      const leadIn = lines.slice(Math.max(0, at - LEAD_IN_LINES), at);
      fence = { marks, isExample: leadIn.some((above) => /conflict|marker/i.test(above)) };
    } else if (fence && marks?.startsWith(fence.marks)) fence = undefined;

    const marker = fence?.isExample ? undefined : MARKER.exec(line)?.[1];
    if (!marker) continue;
    if (marker.startsWith('<') || !isOpen) found.push(at + 1);
    isOpen = marker.startsWith('<');
  }
  return found;
}
