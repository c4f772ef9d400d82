import { type SlimReport, type UndoReport, whyDeclined } from '../../lib/slim/slim.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { tableLines } from './table.js';

export function savingLines(report: SlimReport): string[] {
  const { file, fileTokens, coreTokens, indexTokens, standingTokens, netSavedTokens, topics } = report;
  const after = `${formatCount(coreTokens)} core + ${formatCount(indexTokens)} index`;
  return [
    `${file}: ${formatCount(fileTokens)} tokens → ${after}, with ${plural(topics.length, 'topic')}.`,
    `Expected net saving: ${formatCount(netSavedTokens)} tokens a request, after ${standingTokens} for Thrift itself.`,
  ];
}

function nextStep(report: SlimReport, command: string): string {
  if (report.status === 'planned') return `Nothing was changed. To do it: ${command} --apply`;
  if (report.status === 'unchanged') return `${report.file} is already slimmed this way.`;
  if (report.topics.length === 0) return `Nothing moves any more, so ${report.file} is in one piece again.`;
  const commit = report.isPrivate ? '' : ` Commit ${report.file} and .thrift/ together.`;
  return `Slimmed; new sessions load the core.${commit}\nTo go back: ${command} --undo`;
}

/** @param command what the user typed, without flags. */
export function renderReport(report: SlimReport, command: string, columns: number): string {
  if (report.declined === 'too_small') return whyDeclined(report);
  const table = tableLines(report.sections, columns);
  if (report.declined) return [...table, '', whyDeclined(report)].join('\n');
  const topics = report.topics.map(({ path, tokens }) => `${formatCount(tokens).padStart(7)}  ${path}`);
  const paragraphs = [
    report.status === 'applied' ? [] : table,
    topics,
    [...savingLines(report), 'What a task brings back from the topics comes off that saving.'],
    [nextStep(report, command)],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

export function renderUndo({ files }: UndoReport): string {
  const lines = files.map(({ file, topics, editedLines }) => {
    const edits = editedLines > 0 ? `, with ${plural(editedLines, 'line')} edited since` : '';
    return `Restored ${file} from ${plural(topics, 'topic')}${edits}.`;
  });
  return lines.join('\n') || 'Nothing is slimmed, so there is nothing to undo.';
}
