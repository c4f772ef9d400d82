import { formatCount, plural } from '../lib/text/display.js';
import { SKIP_REASONS } from '../lib/transfer/incoming.js';
import type { SkippedItem } from '../lib/transfer/read-source.js';
import { COUNTS, type Counts, type ImportReport } from '../lib/transfer/tally.js';

const PLACES_SHOWN = 5;
const FILES_SHOWN = 50;

export function describeCounts(counts: Partial<Counts>): string {
  const parts = COUNTS.filter((name) => counts[name]).map((name) => `${formatCount(counts[name] ?? 0)} ${name}`);
  return parts.join(', ') || 'no change';
}

/** By reason, each with its first few places. */
export function describeSkipped(skipped: readonly SkippedItem[]): string[] {
  return Object.entries(SKIP_REASONS).flatMap(([reason, why]) => {
    const items = skipped.filter((item) => item.reason === reason);
    if (items.length === 0) return [];
    const places = items
      .slice(0, PLACES_SHOWN)
      .map(({ path, line, detail }) => `  ${path}${line ? `:${line}` : ''}${detail ? `: ${detail}` : ''}`);
    const more = items.length - places.length;
    const rest = more > 0 ? [`  and ${formatCount(more)} more (--json lists all)`] : [];
    return [`Skipped ${formatCount(items.length)}: ${why}`, ...places, ...rest];
  });
}

export function describeImport(report: ImportReport): string[] {
  const { files, skipped, scopes, dryRun, backupPath } = report;
  const more = files.length - FILES_SHOWN;
  const totals = `${describeCounts(report)}${skipped.length > 0 ? `; ${formatCount(skipped.length)} skipped` : ''}`;
  const into = scopes.length > 0 ? ` into scope ${scopes.join(', ')}` : '';
  return [
    ...files.slice(0, FILES_SHOWN).map((file) => `${file.path}: ${describeCounts(file)}`),
    ...(more > 0 ? [`and ${plural(more, 'more file')}`] : []),
    ...describeSkipped(skipped),
    ...(backupPath ? [`Cleared the store. To get it back, import ${backupPath}`] : []),
    `${dryRun ? 'Would import' : 'Imported'} ${plural(files.length, 'file')}${into}: ${totals}.`,
  ];
}
