import type { FindingKind, Problem } from '../report.js';
import type { Snapshot } from '../repository/snapshot.js';

const IGNORE = /<!--\s*thrift:ignore\b:?\s*([a-z][a-z-]*)?/gi;
const ONLY_COMMENT = /^\s*(<!--.*-->\s*)?$/;
/** These are about a whole file, or about a line that moves with every edit, so the comment may stand anywhere. */
const OF_A_FILE: readonly FindingKind[] = ['encoding', 'cut', 'skipped', 'scope', 'unlisted-topic', 'dead-rule'];

/** The kind that each comment names; empty for a comment that names none. */
const kindsIn = (line: string): string[] => [...line.matchAll(IGNORE)].map(([, kind = '']) => kind.toLowerCase());

/** Whether `<!-- thrift:ignore KIND -->` stands on the finding's line, or on a line of its own above it. */
export function isSilenced(snapshot: Snapshot, { kind, path, line }: Problem): boolean {
  const text = snapshot.read(snapshot.pathOf(path))?.text ?? '';
  if (!/thrift:ignore/i.test(text)) return false;
  if (OF_A_FILE.includes(kind) && kindsIn(text).includes(kind)) return true;
  const lines = text.split('\n');
  const textAbove = lines.findLastIndex((above, at) => at < line - 1 && !ONLY_COMMENT.test(above));
  return lines
    .slice(textAbove + 1, line)
    .flatMap(kindsIn)
    .some((named) => named === kind || named === '');
}
