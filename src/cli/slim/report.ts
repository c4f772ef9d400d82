import { standingTokensIn } from '../../lib/accounting/ledger/overhead.js';
import { listed } from '../../lib/audit/names.js';
import { CLIENTS } from '../../lib/clients/registry.js';
import { whyDeclined } from '../../lib/slim/declined.js';
import { planningClients } from '../../lib/slim/plans/ask.js';
import type { SlimReport } from '../../lib/slim/slim.js';
import type { UndoReport } from '../../lib/slim/undo.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { tableLines } from '../table.js';
import { sectionLines } from './table.js';

/** What the user would type, without `--apply`. */
export interface Commands {
  /** With the file alone. */
  bare: string;
  /** With the flags that chose this plan. */
  same: string;
}

/** Only of the clients that load such a file, by its name. */
function schemasNote({ file, standingTokens }: SlimReport): string[] {
  const costlier = CLIENTS.filter(({ instructions }) => instructions.entryFiles.some((name) => file.endsWith(name)))
    .map((client) => ({ name: client.name, tokens: standingTokensIn(client) }))
    .filter(({ tokens }) => tokens > standingTokens);
  if (costlier.length === 0) return [];
  const most = formatCount(Math.max(...costlier.map(({ tokens }) => tokens)));
  return [`Its MCP server takes up to ${most} in ${listed(costlier.map(({ name }) => name))}.`];
}

export function savingLines(report: SlimReport): string[] {
  const { file, fileTokens, coreTokens, indexTokens, standingTokens, readingTokens, topics } = report;
  const share = (tokens: number): string =>
    `${formatCount(tokens)} tokens a request (${Math.round((tokens / Math.max(1, fileTokens)) * 100)}%)`;
  const after = `${formatCount(coreTokens)} core + ${formatCount(indexTokens)} index`;
  return [
    `${file}: ${formatCount(fileTokens)} tokens → ${after}, with ${plural(topics.length, 'topic')}.`,
    `Expected net saving: ${share(report.savedAfterReadingTokens)}, after a typical task has read ${formatCount(readingTokens)}.`,
    `At the start it is ${share(report.netSavedTokens)}. Both allow ${standingTokens} for Thrift itself.`,
    ...schemasNote(report),
  ];
}

function nextStep(report: SlimReport, { bare, same }: Commands): string[] {
  const programs = planningClients().map(({ setup }) => setup.program);
  const advice = `Your own agent plans better than these rules: ${bare} --with ${programs.join('|')}`;
  if (report.status === 'planned')
    return [`Nothing was changed. To do it: ${same} --apply`, ...(report.plannedBy === 'rules' ? [advice] : [])];
  if (report.status === 'unchanged' && report.topics.length === 0)
    return ['The plan moves nothing, so nothing was changed.'];
  if (report.status === 'unchanged') return [`${report.file} is already slimmed this way.`];
  if (report.topics.length === 0) return [`Nothing moves any more, so ${report.file} is in one piece again.`];
  const commit = report.isPrivate ? '' : ` Commit ${report.file} and .thrift/ together.`;
  return [`Slimmed; new sessions load the core.${commit}`, `To go back: ${bare} --undo`];
}

const listUnder = (title: string, items: readonly string[]): string[] =>
  items.length > 0 ? [title, ...items.map((item) => `- ${item}`)] : [];

export function renderReport(report: SlimReport, commands: Commands, columns: number): string {
  if (report.declined === 'too_small' || report.declined === 'generated') return whyDeclined(report);
  const table = sectionLines(report.sections, columns);
  if (report.declined) return [...table, '', whyDeclined(report)].join('\n');
  const paragraphs = [
    report.status === 'applied' ? [] : table,
    tableLines(
      report.topics.map(({ path, tokens, when }) => ['', formatCount(tokens), when ? `${path}: ${when}` : path]),
      [{}, { align: 'right' }],
    ),
    listUnder('Copies for teammates without Thrift; commit these too:', report.nativeCopies),
    listUnder('Warnings; the plan is obeyed all the same:', report.warnings),
    listUnder(
      'These links lead to headings that move. Change them:',
      report.brokenLinks.map(({ file, line, link, replacement }) => `${file}:${line}: ${link} → ${replacement}`),
    ),
    savingLines(report),
    nextStep(report, commands),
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
