import { standingTokensIn } from '../../lib/accounting/ledger/overhead.js';
import { listed } from '../../lib/audit/names.js';
import type { FirstCases } from '../../lib/check/cases/from-examples.js';
import { CLIENTS } from '../../lib/clients/registry.js';
import { whyDeclined } from '../../lib/slim/declined.js';
import { type PlanningCost, planningClients } from '../../lib/slim/plans/ask.js';
import type { SlimReport } from '../../lib/slim/slim.js';
import type { UndoReport } from '../../lib/slim/undo.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { tableLines } from '../table.js';
import { sectionLines } from './table.js';

export type Outcome = SlimReport & { cost?: PlanningCost; cases?: FirstCases };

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
  return [`In ${listed(costlier.map(({ name }) => name))}, Thrift adds up to ${most} tokens instead.`];
}

export function savingLines(report: SlimReport): string[] {
  const { file, fileTokens, coreTokens, indexTokens, standingTokens, readingTokens, topics } = report;
  const share = (tokens: number): string =>
    `${formatCount(tokens)} tokens a request (${Math.round((tokens / Math.max(1, fileTokens)) * 100)}%)`;
  return [
    `${file}: ${plural(fileTokens, 'token')} become a core of ${formatCount(coreTokens)}, an index of ${formatCount(indexTokens)} and ${plural(topics.length, 'topic')}.`,
    `Expect to save ${share(report.savedAfterReadingTokens)}, once a task has read ${plural(readingTokens, 'token')} of topics.`,
    `Before that, it saves ${share(report.netSavedTokens)}.`,
    `Both figures count the ${standingTokens} tokens that Thrift adds.`,
    ...schemasNote(report),
  ];
}

export function agentAdvice(command: string): string {
  const [first, ...others] = planningClients().map(({ setup }) => setup.program);
  return `Your own agent plans better than the built-in rules: ${command} --with ${first} (or ${others.join(' or ')})`;
}

function nextStep(report: SlimReport, { bare, same }: Commands): string[] {
  const advice = report.plannedBy === 'rules' ? [agentAdvice(bare)] : [];
  if (report.status === 'planned') return [`Nothing was changed. To do it: ${same} --apply`, ...advice];
  if (report.status === 'unchanged' && report.topics.length === 0)
    return ['The plan moves nothing, so nothing was changed.'];
  if (report.status === 'unchanged') return [`${report.file} is already slimmed this way.`];
  if (report.topics.length === 0) return [`Nothing moves any more, so ${report.file} is in one piece again.`];
  const commit = report.isPrivate ? '' : ` Commit ${report.file} and ${report.slimFolder}/ together.`;
  return [`Slimmed. New sessions load the smaller file.${commit}`, `To go back: ${bare} --undo`];
}

const listUnder = (title: string, items: readonly string[]): string[] =>
  items.length > 0 ? [title, ...items.map((item) => `- ${item}`)] : [];

export function listsOf({ file, nativeCopies, warnings, brokenLinks }: SlimReport): string[][] {
  const links = brokenLinks.map((one) => `${one.file}:${one.line}: ${one.link} → ${one.replacement}`);
  return [
    listUnder(`Commit these copies too. They serve teammates without Thrift:`, nativeCopies),
    listUnder(`Thrift follows the plan for ${file}, but look at these points:`, warnings),
    listUnder(`These links lead to headings that leave ${file}. Change them:`, links),
  ];
}

export function paragraphsOf(paragraphs: readonly string[][]): string {
  return paragraphs.flatMap((lines) => lines.join('\n') || []).join('\n\n');
}

export function renderReport(report: SlimReport, commands: Commands, columns: number): string {
  if (report.declined === 'too_small' || report.declined === 'generated') return whyDeclined(report);
  const table = sectionLines(report.sections, columns);
  if (report.declined) return paragraphsOf([table, [whyDeclined(report)]]);
  const topics = report.topics.map(({ path, tokens, when }) => [
    '',
    formatCount(tokens),
    when ? `${path}: ${when}` : path,
  ]);
  return paragraphsOf([
    report.status === 'applied' ? [] : table,
    tableLines(topics, [{}, { align: 'right' }]),
    ...listsOf(report),
    savingLines(report),
    nextStep(report, commands),
  ]);
}

export function renderUndo({ files }: UndoReport): string {
  const lines = files.map(({ file, topics, editedLines }) => {
    const edits = editedLines > 0 ? `, with ${plural(editedLines, 'line')} edited since` : '';
    return `Restored ${file} from ${plural(topics, 'topic')}${edits}.`;
  });
  return lines.join('\n') || 'Nothing is slimmed, so there is nothing to undo.';
}
