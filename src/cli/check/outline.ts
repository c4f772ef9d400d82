// What a check's report says, whatever it is printed as.

import { listed } from '../../lib/audit/names.js';
import { grouped } from '../../lib/base/values.js';
import { folderInWords } from '../../lib/check/cost/budgets.js';
import type { CheckReport, Comparison, Finding, FolderCost, Growth, StandingCost } from '../../lib/check/report.js';
import type { ClientId } from '../../lib/clients/client.js';
import { isAbout } from '../../lib/clients/installed.js';
import { CLIENTS, findClient } from '../../lib/clients/registry.js';
import { signed } from '../../lib/panel/formats.js';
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

const growthOf = ({ beforeTokens, afterTokens }: Growth): number => afterTokens - beforeTokens;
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
    head: [
      'Tokens at start, by folder',
      ...(hasBudgets(folders) ? ['Budget'] : []),
      ...clients.map(({ name }) => name),
    ],
    rows,
    more,
  };
}

/** The files that changed, and then the totals, unless a lone file already says as much. */
function changeGrid({ ref, files, folders }: Comparison, maxRows: number): Grid {
  const clients = CLIENTS.filter(({ id }) => [...files, ...folders].some(({ client }) => client === id));
  const rowsOf = (changes: readonly (Growth & { label: string })[]): string[][] => {
    const bySize = changes.toSorted((a, b) => Math.abs(growthOf(b)) - Math.abs(growthOf(a)));
    return [...grouped(bySize, ({ label }) => label)].map(([label, own]) => [
      label,
      ...clients
        .map(({ id }) => own.find(({ client }) => client === id))
        .map((one) => (one ? signed(growthOf(one)) : '')),
    ]);
  };
  const ofFiles = rowsOf(
    files.map((file) => ({ ...file, label: file.load === 'start' ? file.path : `${file.path} (on demand)` })),
  );
  const totals = rowsOf(folders.map((one) => ({ ...one, label: `Total at start in ${folderInWords(one.folder)}` })));
  const figuresOf = (row: string[] = []): string => row.slice(1).join(' ');
  const isPlain = ofFiles.length === 1 && totals.every((row) => figuresOf(row) === figuresOf(ofFiles[0]));
  const parts = [firstOf(ofFiles, maxRows, 'files'), firstOf(isPlain ? [] : totals, maxRows, 'folders')];
  return {
    head: [`Change in tokens since ${ref}`, ...clients.map(({ name }) => name)],
    rows: parts.flatMap(({ shown }) => shown),
    more: parts.flatMap(({ more }) => more ?? []).join('; ') || undefined,
  };
}

function unchangedNotes({ ref, files, folders }: Comparison, shownClients: readonly ClientId[]): string[] {
  const changed = [...files, ...folders].map(({ client }) => client);
  if (changed.length === 0) return [`No cost has changed since ${ref}.`];
  return isAbout(changed, shownClients)
    ? []
    : [`Since ${ref}, costs have changed only for other clients (--all-clients).`];
}

function standingNotes(costs: readonly StandingCost[]): string[] {
  const [most] = costs.toSorted((a, b) => b.standingTokens - a.standingTokens);
  if (!most) return [];
  const uncounted = [...new Set(costs.flatMap((cost) => cost.uncounted))].map((name) => preview(name, 40));
  const rest = uncounted.length > 0 ? ` Not counted, because they would have to be run: ${listed(uncounted)}.` : '';
  const who = `${findClient(most.client)?.name}, started in ${folderInWords(most.folder)}`;
  return [
    `The most that this repository adds to every request is ${plural(most.standingTokens, 'token')} (${who}).${rest}`,
  ];
}

/** Every error is shown, since it fails the check whichever client it is about, and however old it is. */
export function shownFindings(
  { findings, shownClients }: CheckReport,
  showsAll: boolean,
): { shown: Finding[]; notes: string[] } {
  const isForOthers = ({ severity, clients }: Finding): boolean =>
    severity === 'warning' && !isAbout(clients, shownClients);
  const isOld = (finding: Finding): boolean => finding.severity === 'warning' && !!finding.wasInBase && !showsAll;
  const own = findings.filter((finding) => !isForOthers(finding));
  const shown = own.filter((finding) => !isOld(finding));
  const notes = [
    ...(own.length > shown.length
      ? [`${plural(own.length - shown.length, 'warning')} from before this change (--all)`]
      : []),
    ...(findings.length > own.length
      ? [`${plural(findings.length - own.length, 'warning')} about other clients (--all-clients)`]
      : []),
  ];
  return { shown, notes: notes.length > 0 ? [`Not shown: ${listed(notes)}.`] : [] };
}

function verdictOn({ passed, silenced, cases, topics, folders }: CheckReport, findings: readonly Finding[]): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const counts = [
    ...(errors > 0 ? [plural(errors, 'error')] : []),
    ...(findings.length > errors ? [plural(findings.length - errors, 'warning')] : []),
    ...(silenced > 0 ? [`${plural(silenced, 'finding')} silenced by a comment`] : []),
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
  const { history, indexOnlyTopics, shownClients } = report;
  const isShown = ({ client }: { client: ClientId }): boolean => shownClients.includes(client);
  const folders = report.folders.map((one) => ({
    ...one,
    clients: one.clients.filter(({ id }) => shownClients.includes(id)),
  }));
  const base = report.base && {
    ...report.base,
    files: report.base.files.filter(isShown),
    folders: report.base.folders.filter(isShown),
  };
  const relevant = shownFindings(report, showsAll);
  const [maxRows, maxOfAKind] = showsAll ? [Infinity, Infinity] : [MAX_ROWS, MAX_OF_A_KIND];
  const seen = new Map<string, number>();
  const findings = relevant.shown.filter(
    ({ kind }) => (seen.set(kind, (seen.get(kind) ?? 0) + 1).get(kind) ?? 0) <= maxOfAKind,
  );
  const hidden = relevant.shown.length - findings.length;
  // A report on a change leaves out what the change did not touch.
  const isWhole = showsAll || !base;
  const grids = [
    ...((isWhole && hasBudgets(folders)) || showsAll ? [folderGrid(folders, maxRows)] : []),
    ...(base ? [changeGrid(base, maxRows)] : []),
  ];
  const { shown: names, more } = firstOf(isWhole ? indexOnlyTopics : [], maxRows, 'topics');
  const title =
    'These topics may arrive only if the agent opens them. Give each a thrift:cues, paths or before comment, or a case:';
  return {
    findings,
    moreFindings: hidden > 0 ? `${plural(hidden, 'more finding')} of these kinds (--all)` : undefined,
    grids: [...grids, ...(history ? [arrivalGrid(history)] : [])].filter(({ rows }) => rows.length > 0),
    notes: [
      ...standingNotes(report.standing?.filter(isShown) ?? []),
      ...(report.base ? unchangedNotes(report.base, shownClients) : []),
      ...relevant.notes,
      ...(history ? replayNotes(history) : []),
    ],
    indexOnly: names.length > 0 ? { title, names, more } : undefined,
    verdict: verdictOn(report, relevant.shown),
  };
}
