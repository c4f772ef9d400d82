// Adds tallies up, by cause and by day, model, project and session.
import path from 'node:path';
import { grouped, sum } from '../../base/values.js';
import { CAUSES } from '../../conversations/conversation.js';
import { daysSpanned, monthlyOf } from '../../conversations/days.js';
import type { Cause, GroupSpend, NamedSpend, Occurrences, Spend, UsageReport } from './report.js';
import {
  addTokens,
  countOf,
  ifPriced,
  noTokens,
  type PartGroup,
  type Row,
  rowsOf,
  type Tally,
  tokensOf,
} from './tally.js';

const MAX_LISTED = 10;
const UNRECORDED_BY_OLDER_CLIENTS: readonly Cause[] = ['instructions', 'skills', 'mcp'];

const costliestFirst = (a: Spend, b: Spend): number => (b.usd ?? 0) - (a.usd ?? 0) || b.tokens - a.tokens;

function spendOf(rows: readonly Row[]): GroupSpend {
  const tokens = sum(rows, ({ billed }) => tokensOf(billed));
  return { requests: countOf(rows, 'requests'), tokens, usd: ifPriced(rows, countOf(rows, 'usd')) };
}

/** Rounded so that the tokens still add up. */
function causesOf(rows: readonly Row[]): (Spend & { id: Cause })[] {
  let exactTokens = 0;
  return CAUSES.map((id, at) => {
    const before = Math.round(exactTokens);
    exactTokens += sum(rows, ({ causes }) => causes[at]?.[0] ?? 0);
    const usd = sum(rows, ({ causes }) => causes[at]?.[1] ?? 0);
    return { id, tokens: Math.round(exactTokens) - before, usd: ifPriced(rows, usd) };
  });
}

/** A file is one, in whichever worktree or clone it was read. */
function inProject(file: string, { conversation: { tree, project } }: Tally): string {
  const isInOtherTree = tree && project && tree !== project && file.startsWith(tree + path.sep);
  return isInOtherTree ? project + file.slice(tree.length) : file;
}

function partsOf(tallies: readonly Tally[], group: PartGroup): NamedSpend[] {
  const totals = new Map<string, NamedSpend>();
  for (const tally of tallies) {
    for (const { parts, isPriced } of tally.rows) {
      for (const part of parts[group] ?? []) {
        const name = group === 'file' || group === 'instructions' ? inProject(part[0], tally) : part[0];
        const total = totals.get(name) ?? { name, tokens: 0, usd: null };
        totals.set(name, total);
        total.tokens += part[1];
        if (isPriced) total.usd = (total.usd ?? 0) + part[2];
      }
    }
  }
  return [...totals.values()].sort(costliestFirst).slice(0, MAX_LISTED);
}

function sessionsOf(tallies: readonly Tally[]): UsageReport['sessions'] {
  return [...grouped(tallies, ({ conversation: { client, sessionId } }) => `${client} ${sessionId}`).values()].flatMap(
    (own) => {
      const [first] = own;
      const lastDay = rowsOf(own)
        .map(({ day }) => day)
        .sort()
        .at(-1);
      if (!first || !lastDay) return [];
      const { sessionId, client } = first.conversation;
      return { id: sessionId, client, project: first.project, lastDay, ...spendOf(rowsOf(own)) };
    },
  );
}

export type Totals = Omit<
  UsageReport,
  'project' | 'since' | 'searchedFolders' | 'saving' | 'advice' | 'notes' | 'warnings'
>;

/** @param firstDay of the period, where it is known to have begun with idle days. */
export function totalsOf(tallies: readonly Tally[], firstDay?: string): Totals {
  const rows = rowsOf(tallies);
  const { requests, tokens, usd } = spendOf(rows);
  const dayCount = daysSpanned(rows.flatMap(({ day }) => [day, firstDay ?? day]));
  const occurrences = (name: keyof UsageReport['cacheRewrites'] | 'compactions'): Occurrences => {
    const where = rows.filter(({ counts }) => counts[name]);
    return { count: countOf(where, name), usd: ifPriced(where, countOf(where, `${name}Usd`)) };
  };
  const compactions = occurrences('compactions');
  const unrecordedUsd = {
    summaries: countOf(rows, 'unrecordedSummariesUsd'),
    output: countOf(rows, 'unrecordedOutputUsd'),
  };
  const used = tallies.filter((tally) => tally.rows.length > 0);
  const skipped = (why: keyof Totals['skippedLines']): number =>
    sum(tallies, (tally) => tally.conversation.skipped[why]);
  return {
    dayCount,
    requests,
    totalTokens: tokens,
    billedTokens: rows.reduce((total, { billed }) => addTokens(total, billed), noTokens()),
    totalUsd: usd,
    monthlyUsd: monthlyOf(usd, dayCount),
    unpricedModels: [...new Set(rows.filter(({ isPriced }) => !isPriced).map(({ model }) => model))].sort(),
    causes: causesOf(rows).map((cause) => ({
      ...cause,
      parts: partsOf(tallies, cause.id),
      isMeasured: !(
        UNRECORDED_BY_OLDER_CLIENTS.includes(cause.id) &&
        cause.tokens === 0 &&
        countOf(rows, 'withUnrecordedInstructions') > requests / 2
      ),
    })),
    files: partsOf(tallies, 'file'),
    commands: partsOf(tallies, 'command'),
    cacheRewrites: {
      afterPause: occurrences('afterPause'),
      afterModelChange: occurrences('afterModelChange'),
      unexplained: occurrences('unexplained'),
    },
    compactions: {
      ...compactions,
      summariesUsd: compactions.usd === null ? null : countOf(rows, 'summariesUsd') + unrecordedUsd.summaries,
    },
    unrecordedUsd,
    subAgents: {
      count: used.filter((tally) => tally.rows.some(({ isSubAgent }) => isSubAgent)).length,
      ...spendOf(rows.filter(({ isSubAgent }) => isSubAgent)),
    },
    days: [...grouped(rows, ({ day }) => day)]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([day, own]) => ({ day, ...spendOf(own), causes: causesOf(own) })),
    models: [...grouped(rows, ({ model }) => model)]
      .map(([model, own]) => ({ model, ...spendOf(own) }))
      .sort(costliestFirst),
    projects: [...grouped(used, ({ project }) => project)]
      .map(([project, own]) => ({ project, ...spendOf(rowsOf(own)) }))
      .sort(costliestFirst),
    sessions: sessionsOf(used).sort(costliestFirst),
    skippedLines: { torn: skipped('torn'), repeated: skipped('repeated'), unknown: skipped('unknown') },
  };
}
