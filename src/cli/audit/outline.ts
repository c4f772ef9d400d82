// What the audit says, in order. The terminal and Markdown renderers only decide how it looks.

import path from 'node:path';
import { listed } from '../../lib/audit/names.js';
import type { AuditReport, ClientCost, Finding, NotebookCost } from '../../lib/audit/report.js';
import { sum } from '../../lib/base/values.js';
import { isAbout } from '../../lib/clients/installed.js';
import { DEFAULT_CLIENT } from '../../lib/clients/registry.js';
import { isInside, portablePath } from '../../lib/disk/paths.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { fileGrid } from './grid.js';
import { historyLines, projectionLines } from './money.js';
import type { Bar, Part, Remark, View } from './parts.js';
import { hasMoreThanFiles, standingLimitPart, standingParts } from './standing.js';

const MAX_BARS = 6;
const MAX_REMARKS = 5;

/** The shortest plain way to name a file that is outside the audited folder. */
export function shortPath(file: string, root: string, home: string): string {
  if (!path.isAbsolute(file)) return file;
  const forms = [isInside(home, file) ? path.posix.join('~', portablePath(home, file)) : file];
  if (file !== root) forms.push(portablePath(root, file));
  const [shortest = file] = forms.sort((a, b) => a.split(/[\\/]/).length - b.split(/[\\/]/).length);
  return shortest.replace(/(?<=\/projects\/)[^/]*-[^/]+(?=\/memory\/MEMORY\.md$)/, '…');
}

function firstRemarks(remarks: Remark[], { showsAll }: View): Remark[] {
  if (showsAll || remarks.length <= MAX_REMARKS + 1) return remarks;
  return [...remarks.slice(0, MAX_REMARKS), { text: `${formatCount(remarks.length - MAX_REMARKS)} more (--all)` }];
}

/** @param all the largest first. */
function firstBars(all: readonly Omit<Bar, 'share'>[], more: string, { showsAll }: View): Bar[] {
  const shown = showsAll || all.length <= MAX_BARS + 1 ? all : all.slice(0, MAX_BARS);
  const rest = all.slice(shown.length);
  const bars = shown.map((bar) => ({ ...bar, share: bar.tokens / (all[0]?.tokens || 1) }));
  if (rest.length === 0) return bars;
  return [...bars, { label: `${plural(rest.length, more)} (--all)`, tokens: sum(rest, (it) => it.tokens), share: 0 }];
}

function sectionBars(client: ClientCost, view: View, nameOf: (file: string) => string): Bar[] {
  const files = client.files.filter(({ load }) => load === 'start');
  const sections = files
    .flatMap(({ path: file, sections = [] }) =>
      sections.map(({ title, tokens }) => {
        const name = files.length > 1 ? path.basename(file) : '';
        const label =
          sections.length > 1
            ? [name, title || '(before the first heading)'].filter(Boolean).join(' › ')
            : nameOf(file);
        return { label, tokens };
      }),
    )
    .sort((a, b) => b.tokens - a.tokens);
  return firstBars(sections, 'more section', view);
}

/** For one file, the next step says it all. */
function savingsPart({ savings }: AuditReport, view: View, nameOf: (file: string) => string): Part[] {
  const gains = savings
    .map(({ path: file, savedAfterReadingTokens }) => ({ label: nameOf(file), tokens: savedAfterReadingTokens }))
    .filter(({ tokens }) => tokens > 0);
  const title = 'Tokens that slimming would save, in each request that carries the file';
  return gains.length > 1 ? [{ title, bars: firstBars(gains, 'more file', view) }] : [];
}

/** Unless all is wanted, the missing paths of one file share a remark. */
function findingRemarks(findings: readonly Finding[], view: View, nameOf: (file: string) => string): Remark[] {
  const groups = new Map<unknown, Finding[]>();
  for (const finding of findings) {
    const key = finding.missing && !view.showsAll ? finding.path : finding;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(finding);
  }
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const text = `Refers to ${formatCount(others.length + 1)} paths that do not exist, such as ${first.missing} (--all).`;
    const place = nameOf(first.path) + (first.line ? `:${first.line}` : '');
    return [{ path: place, text: others.length > 0 ? text : first.message }];
  });
}

function notebookText({ tokens, agent, definition, memory }: NotebookCost, nameOf: (file: string) => string): string {
  const loading = definition
    ? `sent to ${agent} because ${nameOf(definition)} says`
    : `not sent until the definition of ${agent} says`;
  return `${plural(tokens, 'token')}, ${loading} "memory: ${memory}".`;
}

function limitPart({ limit, clients }: AuditReport): Part[] {
  if (!limit) return [];
  const over = clients.filter(({ id }) => limit.exceededBy.includes(id));
  const figures = listed(over.map(({ name, startTokens }) => `${name} loads ${plural(startTokens, 'token')}`));
  const maximum = `the limit of ${plural(limit.maxTokens, 'token')} at start`;
  return [{ sentences: [over.length > 0 ? `Over ${maximum}: ${figures}.` : `Within ${maximum}.`] }];
}

function costParts(report: AuditReport, view: View, nameOf: (file: string) => string): Part[] {
  const { clients, projection } = report;
  const focus = clients.find(({ id }) => id === projection.client);
  if (!focus || clients.every(({ files }) => files.length === 0)) {
    const who = clients.length === 1 ? `${focus?.name} loads no` : 'No coding agent loads an';
    return [
      {
        sentences: [
          `${who} instruction file here. If a ${DEFAULT_CLIENT.instructions.entryFiles[0]} or AGENTS.md is elsewhere, name its folder with --path.`,
        ],
      },
    ];
  }
  const grid = { grid: fileGrid(clients, view.showsAll, nameOf) };
  if (clients.some(hasMoreThanFiles)) grid.grid.total.label = 'Total of the files';
  if (focus.startTokens === 0) return [grid];

  const bars = sectionBars(focus, view, nameOf);
  const isChosen = !report.history && clients.some((it) => it.startTokens > 0 && it.startTokens < focus.startTokens);
  return [
    grid,
    ...(bars.length > 1 ? [{ title: `Where ${focus.name}'s ${formatCount(focus.startTokens)} tokens go`, bars }] : []),
    {
      title: `What that costs in ${focus.name}${isChosen ? ', which loads the most' : ''}`,
      sentences: projectionLines(report),
    },
  ];
}

function otherClientsPart({ clients, shownClients, findings }: AuditReport): Part[] {
  const others = clients.filter(({ id, files }) => !shownClients.includes(id) && files.length > 0).length;
  const hidden = findings.filter((finding) => !isAbout(finding.clients, shownClients)).length;
  if (others === 0) return [];
  const about = hidden > 0 ? `, with ${plural(hidden, 'finding')}` : '';
  return [
    { sentences: [`Not shown: ${plural(others, 'other client')} that would load files here${about} (--all-clients).`] },
  ];
}

export function outline(whole: AuditReport, view: View): Part[] {
  const report = {
    ...whole,
    clients: whole.clients.filter(({ id }) => whole.shownClients.includes(id)),
    findings: whole.findings.filter(({ clients }) => isAbout(clients, whole.shownClients)),
  };
  const nameOf = (file: string): string => shortPath(file, report.root, view.home);
  const remarks = (title: string, all: Remark[]): Part[] =>
    all.length > 0 ? [{ title, remarks: firstRemarks(all, view) }] : [];
  const focusName = report.clients.find(({ id }) => id === report.projection.client)?.name ?? '';
  const notebookPaths = new Set(report.notebooks.map(({ path: file }) => file));

  return [
    ...costParts(report, view, nameOf),
    ...(report.history
      ? [{ title: `As billed, from your ${focusName} history`, sentences: historyLines(report.history, focusName) }]
      : []),
    ...standingParts(report, view, nameOf),
    ...savingsPart(report, view, nameOf),
    ...remarks('Worth fixing', findingRemarks(report.findings, view, nameOf)),
    ...remarks(
      'Notebooks',
      report.notebooks.map((notebook) => ({ path: nameOf(notebook.path), text: notebookText(notebook, nameOf) })),
    ),
    ...remarks(
      'Loaded by no client',
      report.unloaded
        .filter(({ path: file }) => !notebookPaths.has(file))
        .map(({ path: file, tokens, reason }) => ({
          path: nameOf(file),
          text: `${plural(tokens, 'token')}${reason ? ` (${reason})` : ''}`,
        })),
    ),
    ...otherClientsPart(whole),
    // A limit holds for every client, so that the exit code does not depend on which are installed.
    ...limitPart(whole),
    ...standingLimitPart(whole),
    { title: 'Next', sentences: [report.next.message], command: report.next.command },
  ];
}
