import path from 'node:path';
import { savingLines } from '../../lib/accounting/saving/wording.js';
import { listed } from '../../lib/audit/names.js';
import type { CauseSpend, GroupSpend, NamedSpend, Spend, UsageReport } from '../../lib/bill/usage/report.js';
import { isInside, portablePath } from '../../lib/disk/paths.js';
import { compact, dollars } from '../../lib/panel/formats.js';
import { formatCount, plural } from '../../lib/text/display.js';
import { wrap } from '../audit/terminal.js';
import { type Line, tableLines } from './table.js';

export const GROUPINGS = ['day', 'model', 'project', 'session'] as const;
type Grouping = (typeof GROUPINGS)[number];

export interface View {
  /** Listed in full. */
  by: readonly Grouping[];
  home: string;
  columns: number | undefined;
}

const COLUMNS = { least: 60, piped: 80, most: 100 };
const SHOWN = { parts: 3, costliest: 5, groups: 5 };
const BAR_COLUMNS = 16;
/** A cause's parts are shown if it is this much of the bill. */
const MIN_ITEMISED_SHARE = 0.05;

const cellsOf = ({ tokens, usd }: Spend): string[] => [compact(tokens), dollars(usd)];

class Page {
  readonly columns: number;

  constructor(
    private readonly report: UsageReport,
    private readonly view: View,
  ) {
    this.columns = Math.min(Math.max(view.columns || COLUMNS.piped, COLUMNS.least), COLUMNS.most);
  }

  pathOf(file: string, project = this.report.project): string {
    if (!path.isAbsolute(file)) return file;
    if (project && isInside(project, file)) return portablePath(project, file) || '.';
    return isInside(this.view.home, file) ? `~/${portablePath(this.view.home, file)}` : file;
  }

  text(sentences: readonly string[], indent = ''): string[] {
    return sentences.flatMap((sentence) => wrap(sentence, this.columns - indent.length)).map((line) => indent + line);
  }

  table(title: string, heads: string[], lines: Line[]): string[] {
    return lines.length > 0 ? tableLines({ label: title, cells: heads }, lines, this.columns) : [];
  }

  causes(): string[] {
    const { causes, totalUsd, totalTokens } = this.report;
    const shareOf = ({ usd, tokens }: Spend): number => (totalUsd ? (usd ?? 0) / totalUsd : tokens / totalTokens);
    const linesOf = (cause: CauseSpend): Line[] => {
      if (!cause.isMeasured) return [{ label: `${cause.id} (not measured)`, cells: [] }];
      const share = shareOf(cause);
      const parts = share >= MIN_ITEMISED_SHARE ? cause.parts.slice(0, SHOWN.parts) : [];
      const bar = '█'.repeat(Math.round(share * BAR_COLUMNS));
      return [
        { label: cause.id, cells: [...cellsOf(cause), `${Math.round(share * 100)}%`], bar },
        ...parts.map((part) => ({ label: this.pathOf(part.name), depth: 1, cells: cellsOf(part) })),
      ];
    };
    const lines = causes.toSorted((a, b) => shareOf(b) - shareOf(a)).flatMap(linesOf);
    return this.table('Causes', ['Tokens', 'Cost', 'Share'], lines);
  }

  costliest(title: string, parts: readonly NamedSpend[]): string[] {
    const lines = parts
      .slice(0, SHOWN.costliest)
      .map((part) => ({ label: this.pathOf(part.name), cells: cellsOf(part) }));
    return this.table(title, ['Tokens', 'Cost'], lines);
  }

  crossCuts(): string[] {
    const { cacheRewrites, compactions, subAgents } = this.report;
    const lines = Object.entries({
      'Cache rewrites after a pause': cacheRewrites.afterPause,
      'Cache rewrites after a change of model': cacheRewrites.afterModelChange,
      'Other cache rewrites': cacheRewrites.unexplained,
      Compactions: compactions,
      'Sub-agents': subAgents,
    })
      .filter(([, { count }]) => count > 0)
      .map(([label, { count, usd }]) => ({ label, cells: [formatCount(count), dollars(usd)] }));
    return this.table('Within that total', ['Times', 'Cost'], lines);
  }

  group(by: Grouping): string[] {
    const { days, models, projects, sessions, project } = this.report;
    const isAsked = this.view.by.includes(by);
    if (!isAsked && by !== 'model' && (by !== 'project' || project !== null)) return [];
    const inProject = (folder: string): string => (project === null ? ` ${path.basename(folder)}` : '');
    const all: Record<Grouping, () => [string, GroupSpend][]> = {
      day: () => days.map((it) => [it.day, it]),
      model: () => models.map((it) => [it.model, it]),
      project: () => projects.map((it) => [this.pathOf(it.project, null), it]),
      session: () =>
        sessions.map((it) => [`${it.lastDay} ${it.client} ${it.id.slice(0, 13)}${inProject(it.project)}`, it]),
    };
    const lines = all[by]().map(([label, it]) => ({ label, cells: [formatCount(it.requests), ...cellsOf(it)] }));
    const more = isAsked ? 0 : lines.splice(SHOWN.groups).length;
    if (more > 0) lines.push({ label: `${formatCount(more)} more (--by ${by})`, cells: [] });
    return this.table(`By ${by}`, ['Requests', 'Tokens', 'Cost'], lines);
  }

  advice(): string[] {
    const { advice, totalUsd } = this.report;
    if (totalUsd === null) return this.text(['No change can be priced, because no model here has a known price.']);
    if (advice.length === 0) return ['No change would have saved enough to be worth making.'];
    const lines = advice.flatMap(({ message, usd, monthlyUsd, command }, at) => [
      ...wrap(
        `${at + 1}. ${monthlyUsd === null ? `${dollars(usd)} so far` : `${dollars(monthlyUsd)} a month`}: ${message}`,
        this.columns - 2,
        '   ',
      ),
      `   $ ${command}`,
    ]);
    return ['What would save most', ...lines.map((line) => `  ${line}`)];
  }
}

function headline({
  totalUsd,
  monthlyUsd,
  dayCount,
  sessions,
  requests,
  totalTokens,
  unpricedModels,
}: UsageReport): string[] {
  const pace = monthlyUsd === null ? '' : `, or ${dollars(monthlyUsd)} a month at that pace`;
  const cost = totalUsd === null ? 'An unknown cost' : dollars(totalUsd);
  const unpriced = `No price is known for ${unpricedModels.join(', ')}. Those requests count in tokens, and not in money.`;
  return [
    `${cost} in ${plural(dayCount, 'day')}${pace}.`,
    `${plural(sessions.length, 'session')}, ${plural(requests, 'request')}, ${compact(totalTokens)} tokens.`,
    ...(unpricedModels.length > 0 ? [unpriced] : []),
  ];
}

function skippedNote({ skippedLines }: UsageReport): string[] {
  // Every transcript has repeated lines.
  const counts = Object.entries(skippedLines).filter(([why, count]) => count > 0 && why !== 'repeated');
  return counts.length > 0
    ? [`Lines skipped: ${counts.map(([why, count]) => `${formatCount(count)} ${why}`).join(', ')}.`]
    : [];
}

export function renderUsage(report: UsageReport, view: View): string {
  const page = new Page(report, view);
  const { project, since } = report;
  const title = `Thrift usage of ${project === null ? 'all projects' : page.pathOf(project, null)}${since ? ` since ${since}` : ''}`;
  const wider = [project !== null && '--all', since && 'an earlier --since'].filter(Boolean).join(' or ');
  const nothing = `No request was found in the transcripts under ${listed(report.searchedFolders.map((it) => page.pathOf(it, null)))}.${wider ? ` Try ${wider}.` : ''} Name another account's folder with --config-dir.`;
  const blocks =
    report.requests === 0
      ? [page.text([nothing, ...skippedNote(report)])]
      : [
          page.text(headline(report)),
          report.saving ? savingLines(report.saving) : [],
          page.causes(),
          page.costliest('Costliest files', report.files),
          page.costliest('Costliest commands', report.commands),
          page.crossCuts(),
          ...GROUPINGS.map((by) => page.group(by)),
          page.text([...skippedNote(report), ...report.notes]),
          page.advice(),
        ];
  return [[title], ...blocks]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
