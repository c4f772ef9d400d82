import { directivesAnywhere, findDirectives } from '../../text/directives.js';
import { withLinesEmptied } from '../../text/literals.js';
import type { FindingKind, Problem } from '../report.js';
import type { Snapshot } from '../repository/snapshot.js';

const ONLY_COMMENT = /^\s*(<!--.*-->\s*)?$/;
/** These are about a whole file, or about a line that moves with every edit, so the comment may stand anywhere. */
const OF_A_FILE: readonly FindingKind[] = ['encoding', 'cut', 'skipped', 'scope', 'unlisted-topic', 'dead-rule'];

/** The kind that each comment names; empty for a comment that names none. */
const kindsIn = (text: string): string[] =>
  directivesAnywhere(text).flatMap(({ name, words }) =>
    name === 'ignore' ? (/^[a-z][a-z-]*/.exec(words.toLowerCase())?.[0] ?? '') : [],
  );

/** Whether `<!-- thrift:ignore KIND -->` stands on the finding's line, or on a line of its own above it. */
export function isSilenced(snapshot: Snapshot, { kind, path, line }: Problem): boolean {
  const text = snapshot.read(snapshot.pathOf(path))?.text ?? '';
  if (!/thrift:ignore/i.test(text)) return false;
  if (OF_A_FILE.includes(kind) && kindsIn(text).includes(kind)) return true;
  const lines = text.split('\n');
  const prose = withLinesEmptied(lines, findDirectives(lines));
  const textAbove = prose.findLastIndex((above, at) => at < line - 1 && !ONLY_COMMENT.test(above));
  return kindsIn(lines.slice(textAbove + 1, line).join('\n')).some((named) => named === kind || named === '');
}
