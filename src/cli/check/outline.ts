// What a check's report says, whatever it is printed as.

import { listed } from '../../lib/audit/names.js';
import { folderInWords } from '../../lib/check/cost/budgets.js';
import type { Change, CheckReport, Comparison, Finding, FolderCost, StandingCost } from '../../lib/check/report.js';
import { CLIENTS, findClient } from '../../lib/clients/registry.js';
import { formatCount, plural, preview } from '../../lib/text/display.js';
import type { Grid } from './grid.js';
import { arrivalGrid, replayNotes } from './history.js';

export interface Outline {
  findings: Finding[];
  moreFindings?: string;
  grids: Grid[];
  notes: string[];
  indexOnly?: { title: string; names: string[]; more?: string };
  verdict: string;
}

const MAX_OF_A_KIND = 10;
const MAX_ROWS = 8;

const signed = (change: number): string => `${change > 0 ? '+' : '-'}${formatCount(Math.abs(change))}`;
const growthOf = ({ beforeTokens, afterTokens }: Change): number => afterTokens - beforeTokens;
const hasBudgets = (folders: readonly FolderCost[]): boolean =>
  folders.some(({ maxTokens }) => maxTokens !== undefined);
const folderLabel = (folder: string): string => (folder === '.' ? '(root)' : folder);

function firstOf<Item>(items: readonly Item[], most: number, what: string): { shown: Item[]; more?: string } {
  if (items.length <= most + 1) return { shown: [...items] };
  return { shown: items.slice(0, most), more: `${formatCount(items.length - most)} more ${what} (--all)` };
}

function folderGrid(folders: readonly FolderCost[], maxRows: number): Grid {
  const clients = CLIENTS.filter(({ id }) => folders.some((one) => one.clients.some((cost) => cost.id === id)));
  const peak = (one: FolderCost): number =>
    Math.max(...one.clients.map(({ startTokens }) => startTokens)) - (one.maxTokens ?? 0);
  const sorted = folders.filter((one) => one.clients.length > 0).sort((a, b) => peak(b) - peak(a));
  const { shown, more } = firstOf(sorted, maxRows, 'folders');
  const figure = (tokens: number | undefined): string => (tokens === undefined ? '' : formatCount(tokens));
  const rows = shown.map((one) => [
    folderLabel(one.folder),
    ...(hasBudgets(folders) ? [figure(one.maxTokens)] : []),
    ...clients.map(({ id }) => figure(one.clients.find((cost) => cost.id === id)?.startTokens)),
  ]);
  return {
    head: ['Tokens at start, from', ...(hasBudgets(folders) ? ['Budget'] : []), ...clients.map(({ name }) => name)],
    rows,
    more,
  };
}

function changeGrid(title: string, changes: readonly (Change & { label: string })[], maxRows: number): Grid {
  const clients = CLIENTS.filter(({ id }) => changes.some(({ client }) => client === id));
  const bySize = changes.toSorted((a, b) => Math.abs(growthOf(b)) - Math.abs(growthOf(a)));
  const { shown, more } = firstOf([...new Set(bySize.map(({ label }) => label))], maxRows, 'rows');
  const cellOf = (label: string, id: string): string => {
    const change = changes.find((one) => one.label === label && one.client === id);
    return change ? signed(growthOf(change)) : '';
  };
  const rows = shown.map((label) => [label, ...clients.map(({ id }) => cellOf(label, id))]);
  return { head: [title, ...clients.map(({ name }) => name)], rows, more };
}

function baseGrids({ ref, files, folders }: Comparison, maxRows: number): Grid[] {
  const loaded = (load: string): (Change & { label: string })[] =>
    files.filter((file) => file.load === load).map((file) => ({ ...file, label: file.path }));
  const totals = folders.map((change) => ({ ...change, label: folderLabel(change.folder) }));
  return [
    changeGrid(`Since ${ref}: at start`, loaded('start'), maxRows),
    changeGrid(`Since ${ref}: on demand`, loaded('on-demand'), maxRows),
    changeGrid(`Since ${ref}: total at start, from`, totals, maxRows),
  ];
}

function standingNotes(costs: readonly StandingCost[]): string[] {
  const [most] = costs.toSorted((a, b) => b.standingTokens - a.standingTokens);
  if (!most) return [];
  const uncounted = [...new Set(costs.flatMap((cost) => cost.uncounted))].map((name) => preview(name, 40));
  const rest = uncounted.length > 0 ? ` Not counted, because they would have to be run: ${listed(uncounted)}.` : '';
  const where = `${findClient(most.client)?.name} from ${folderInWords(most.folder)}`;
  return [`The largest standing total is ${plural(most.standingTokens, 'token')}, for ${where}.${rest}`];
}

function verdictOn({ passed, findings, silenced, cases, topics, folders }: CheckReport): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const counts = [
    ...(errors > 0 ? [plural(errors, 'error')] : []),
    ...(findings.length > errors ? [plural(findings.length - errors, 'warning')] : []),
    ...(silenced > 0 ? [`${formatCount(silenced)} silenced`] : []),
  ];
  const inUse = folders.filter(({ clients }) => clients.length > 0).length;
  const passing = cases.filter((one) => one.passed).length;
  const ofCases = cases.length > 0 ? `${formatCount(passing)} of ${plural(cases.length, 'case')} passed` : 'no cases';
  const scope =
    inUse > 0
      ? `Checked ${plural(inUse, 'folder')} and ${plural(topics, 'topic')}; ${ofCases}.`
      : 'No client loads an instruction file here.';
  return `${passed ? 'Passed' : 'Failed'}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}. ${scope}`;
}

export function outline(report: CheckReport, showsAll: boolean): Outline {
  const { base, folders, history, indexOnlyTopics } = report;
  const [maxRows, maxOfAKind] = showsAll ? [Infinity, Infinity] : [MAX_ROWS, MAX_OF_A_KIND];
  const seen = new Map<string, number>();
  const findings = report.findings.filter(
    ({ kind }) => (seen.set(kind, (seen.get(kind) ?? 0) + 1).get(kind) ?? 0) <= maxOfAKind,
  );
  const hidden = report.findings.length - findings.length;
  const grids = [
    ...(hasBudgets(folders) || showsAll ? [folderGrid(folders, maxRows)] : []),
    ...(base ? baseGrids(base, maxRows) : []),
  ];
  const { shown: names, more } = firstOf(indexOnlyTopics, maxRows, 'topics');
  const title = 'Only the index is known to lead to these topics. Cues, paths, a command or a case would change that:';
  return {
    findings,
    moreFindings: hidden > 0 ? `${plural(hidden, 'more finding')} of these kinds (--all)` : undefined,
    grids: [...grids, ...(history ? [arrivalGrid(history)] : [])].filter(({ rows }) => rows.length > 0),
    notes: [
      ...standingNotes(report.standing ?? []),
      ...(base && base.files.length + base.folders.length === 0 ? [`No cost has changed since ${base.ref}.`] : []),
      ...(history ? replayNotes(history) : []),
    ],
    indexOnly: names.length > 0 ? { title, names, more } : undefined,
    verdict: verdictOn(report),
  };
}
