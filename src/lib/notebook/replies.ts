// What the commands and the tools say. Agents pay for every word.
import type { Allowance } from '../accounting/controls.js';
import { plural } from '../text/display.js';
import type { Reading } from './read.js';
import type { Findings } from './search.js';
import type { Appended, Saved, Written } from './write.js';

const CAUSES: Record<NonNullable<Allowance['limitedBy']>, string> = {
  'kill-switch': 'the kill switch is on',
  muted: 'this agent is muted',
  'agent-budget': "the owner caps this agent's budget",
  'damaged-controls': 'control.json is damaged',
};

const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

function overflowOf({ archivedLines, archivePath }: Saved): string | undefined {
  return archivePath && `Moved ${plural(archivedLines, 'line')} to ${archivePath}, which search and recall still find.`;
}

export function describeReading({ agent, text, lines, omittedLines, hasArchive, limitedBy }: Reading): string {
  const archive = hasArchive && 'Older entries are archived; search finds them.';
  if (lines === 0) return sentences(`No notebook for ${agent} yet.`, archive);
  const whole = `Notebook of ${agent}: ${plural(lines, 'line')}.`;
  if (omittedLines === 0) return sentences(whole, archive);
  const what = text === '' ? 'All of it' : plural(omittedLines, 'older line');
  const why = limitedBy ? `because ${CAUSES[limitedBy]}` : 'for the budget';
  return `${whole} ${what} left out ${why}. Append to it; do not rewrite it from this.`;
}

export function describeFindings({ agent, matches, totalMatches, hasNotebook, limitedBy }: Findings): string {
  if (!hasNotebook) return `No notebook for ${agent} yet.`;
  const more = totalMatches - matches.length;
  const found = `${totalMatches === 0 ? 'No matches' : plural(totalMatches, 'match', 'matches')} for ${agent}.`;
  if (limitedBy) return `${found} ${more} left out because ${CAUSES[limitedBy]}.`;
  return sentences(found, more > 0 && `${more} more not shown; narrow the query.`);
}

export function describeWritten(written: Written): string {
  const { path, lines, removedLines, removedPath, backupPath } = written;
  return sentences(
    `Wrote ${plural(lines, 'line')} to ${path}.`,
    removedPath && `Removed ${plural(removedLines, 'line')}, recoverable from ${removedPath}.`,
    overflowOf(written),
    backupPath && `Backup: ${backupPath}.`,
  );
}

export function describeAppended(appended: Appended): string {
  const { agent, timestamp, preview, duplicate, entryArchived } = appended;
  if (duplicate) return `Already in the notebook of ${agent}, so not added: ${preview}`;
  const overflow = sentences(entryArchived && 'It is too long for the notebook.', overflowOf(appended));
  return `Added for ${agent} at [${timestamp}]: ${preview}${overflow && `\n${overflow}`}`;
}
